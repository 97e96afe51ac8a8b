// A compile for an AMD GPU gets ROCm's bitcode for OpenCL, and not for C.
// REQUIRES: clang>=19
// XFAIL: clang<21
// Upstream bug: a C compile for an AMD GPU fails without ROCm's OpenCL bitcode.
// DEFINE: %{gpu} = %clang -### -c --target=amdgcn-amd-amdhsa -mcpu=gfx906 --rocm-path=%{sysroot:empty}

// RUN: not %{gpu} %s 2>&1 | FileCheck %s
// CHECK: error: cannot find ROCm device library

// RUN: touch main.c
// RUN: %{gpu} main.c 2>&1 | check-jobs %s
// JOB: -cc1
// JOB-LACKS: -mlink-builtin-bitcode
