// A missing installation, a missing bitcode file and an unknown GPU are each named.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: not %{cc} --sysroot=%{sysroot:empty} -nogpulib --offload-arch=gfx906 2>&1 | FileCheck %s --check-prefix=RUNTIME
// RUNTIME: error: cannot find HIP runtime; provide its path via '--rocm-path'

// RUN: not %{cc} --rocm-path=%{sysroot:rocm-missing-bitcode}/opt/rocm --offload-arch=gfx906 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ISA
// ISA: error: cannot find ROCm device library for gfx906

// RUN: not %{cc} --rocm-path=%{sysroot:rocm-no-ocml}/opt/rocm --offload-arch=gfx906 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OCML
// OCML: error: cannot find ROCm device library; provide its path via

// RUN: not %{cc} -nogpuinc -nogpulib --offload-arch=gfx9999 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: {{.*}}gfx9999

// RUN: %{cc} --rocm-path=%{sysroot:rocm-missing-bitcode}/opt/rocm --offload-arch=gfx908 2>&1 \
// RUN:   | check-jobs %s --prefix=OTHER
// OTHER: -cc1 */oclc_isa_version_908.bc
