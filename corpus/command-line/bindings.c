// `-ccc-print-bindings` names the tool of each step, and the files that pass between them.
// REQUIRES: clang>=19
// RUN: touch a.c a.cu
// DEFINE: %{bind} = %clang -ccc-print-bindings

// RUN: %{bind} a.c --target=x86_64-linux-gnu -fno-integrated-as 2>&1 | FileCheck %s --check-prefix=GNU
// GNU: # "x86_64-unknown-linux-gnu" - "clang", inputs: ["a.c"], output: "[[TEXT:.*\.s]]"
// GNU-NEXT: "GNU::Assembler", inputs: ["[[TEXT]]"], output: "[[OBJECT:.*\.o]]"
// GNU-NEXT: "GNU::Linker", inputs: ["[[OBJECT]]"], output: "a.out"

// RUN: %{bind} a.c --target=x86_64-apple-macos14 -arch x86_64 -arch arm64 -g 2>&1 | FileCheck %s --check-prefix=APPLE
// APPLE-COUNT-2: "darwin::Linker"
// APPLE-NEXT: "darwin::Lipo"
// APPLE-NEXT: "darwin::Dsymutil", inputs: ["a.out"], output: "a.out.dSYM"

// RUN: %{bind} -c a.cu --target=x86_64-linux-gnu -nogpuinc -nogpulib 2>&1 | FileCheck %s --check-prefix=CUDA
// CUDA: # "nvptx64-nvidia-cuda" - "NVPTX::Assembler"
// CUDA-NEXT: # "nvptx64-nvidia-cuda" - "NVPTX::Linker"

// RUN: %{bind} a.c --target=x86_64-windows-msvc 2> others
// RUN: %{bind} a.c --target=x86_64-w64-mingw32 2>> others
// RUN: %{bind} a.c --target=wasm32 2>> others
// RUN: %{bind} a.c --target=x86_64-fuchsia 2>> others
// RUN: %{bind} a.c --target=armv7m-none-eabi 2>> others
// RUN: %{bind} a.c --target=x86_64-freebsd 2>> others
// RUN: %{bind} a.c --target=x86_64 2>> others
// RUN: FileCheck %s < others
// CHECK: "visualstudio::Linker"
// CHECK: "MinGW::Linker"
// CHECK: "wasm::Linker"
// CHECK: "fuchsia::Linker"
// CHECK: "baremetal::Linker"
// CHECK: "freebsd::Linker"
// CHECK: "gcc::Linker"
