// ROCm is found in opt/rocm, in the newest opt/rocm-VERSION, or under usr.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -v -fsyntax-only %s --target=x86_64-linux-gnu --cuda-host-only -nogpulib

// RUN: %{cc} --sysroot=%{sysroot:rocm} 2>&1 | FileCheck %s --check-prefix=OPT
// OPT: Found HIP installation: {{.*}}/rocm/opt/rocm, version 6.2.41134

// RUN: %{cc} --sysroot=%{sysroot:rocm-versioned} 2>&1 | FileCheck %s --check-prefix=NEWEST
// NEWEST: Found HIP installation: {{.*}}/opt/rocm-6.10.0, version 6.10.50000

// RUN: %{cc} --sysroot=%{sysroot:rocm-usr} 2>&1 | FileCheck %s --check-prefix=USR
// USR: Found HIP installation: {{.*}}/rocm-usr/usr, version 6.2.41134
