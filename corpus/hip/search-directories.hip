// Each toolchain that looks for ROCm lists the directories once.
// REQUIRES: clang>=19
// DEFINE: %{cc} = %clang -### -c --sysroot=%{sysroot:rocm} -print-rocm-search-dirs

// RUN: %{cc} %s --target=x86_64-linux-gnu --offload-arch=gfx906 2>&1 | FileCheck %s --check-prefixes=CHECK,AGAIN
// RUN: %{cc} -x cl %s --target=amdgcn-amd-amdhsa -mcpu=gfx906 2>&1 | FileCheck %s
// CHECK: ROCm installation search path: {{.*}}/opt/rocm{{$}}
// AGAIN: ROCm installation search path: {{.*}}/opt/rocm{{$}}
// CHECK-NOT: search path: {{.*}}/opt/rocm{{$}}
