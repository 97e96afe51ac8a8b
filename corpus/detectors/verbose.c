// -v is a use of both detectors, even for plain C: it prints what they find.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -v -c %s --cuda-path-ignore-env

// RUN: %{cc} --target=x86_64-linux-gnu --sysroot=%{sysroot:workstation} 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: Selected GCC installation: {{.*}}/gcc/x86_64-linux-gnu/12
// BOTH: Found CUDA installation: {{.*}}/workstation/usr/local/cuda
// BOTH-NEXT: Found HIP installation: {{.*}}/workstation/opt/rocm, version 6.2.41134

// RUN: %{cc} --target=x86_64-pc-windows-msvc --sysroot=%{sysroot:cuda-windows} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WINDOWS
// RUN: %{cc} --target=x86_64-w64-windows-gnu --sysroot=%{sysroot:cuda-windows} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WINDOWS
// WINDOWS: Found CUDA installation: {{.*}}/CUDA/v8.0
