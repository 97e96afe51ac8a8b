// --cuda-path beats a ptxas on PATH, which beats the sysroot.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -v -fsyntax-only %s --cuda-host-only --target=x86_64-linux-gnu \
// DEFINE:   --sysroot=%{sysroot:cuda-linux}
// DEFINE: %{path} = PATH=%{sysroot:cuda-toolkit-11.8}/bin:/usr/bin:/bin

// RUN: env %{path} %{cc} --cuda-path=%{sysroot:cuda-toolkit-10.2} 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: Found CUDA installation: {{.*}}/cuda-toolkit-10.2, version 10.2

// RUN: env %{path} %{cc} 2>&1 | FileCheck %s --check-prefix=PTXAS
// PTXAS: Found CUDA installation: {{.*}}/cuda-toolkit-11.8, version 11.8

// RUN: env %{path} %{cc} --cuda-path-ignore-env 2>&1 | FileCheck %s --check-prefix=SYSROOT
// SYSROOT: Found CUDA installation: {{.*}}/cuda-linux/usr/local/cuda, version
