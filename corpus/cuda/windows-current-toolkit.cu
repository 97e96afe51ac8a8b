// A current CUDA toolkit is found in the directory where NVIDIA's Windows installer puts it.
// REQUIRES: clang>=4
// XFAIL: *
// Upstream bug: on Windows, only the directories of CUDA 7.0, 7.5 and 8.0 are searched.

// RUN: %clang -### -v -fsyntax-only %s --cuda-host-only -nocudainc --cuda-path-ignore-env \
// RUN:   --target=x86_64-pc-windows-msvc --sysroot=%{sysroot:cuda-windows-12.6} 2>&1 | FileCheck %s
// CHECK: Found CUDA installation: {{.*}}v12.6
