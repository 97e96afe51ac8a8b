// The directories named for CUDA 7.0, 7.5 and 8.0 are searched. CUDA_PATH is ignored for a Linux target.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### -v -fsyntax-only %s --cuda-host-only -nocudainc --cuda-path-ignore-env

// RUN: %{cc} --target=x86_64-linux-gnu --sysroot=%{sysroot:cuda-linux-versions} 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: Found CUDA installation: {{.*}}/usr/local/cuda-

// RUN: env CUDA_PATH=%{sysroot:cuda-toolkit-11.8} %{cc} --target=x86_64-linux-gnu --sysroot=%{sysroot:empty} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ABSENT
// ABSENT: Target:
// ABSENT-NOT: Found CUDA installation
// ABSENT: "-cc1"
