// HIP reaches SPIR-V through bitcode: LLVM links it, and Khronos's translator converts it.
// REQUIRES: clang>=19, clang<23

// DEFINE: %{hip} = %clang -### -c %s --target=x86_64-linux-gnu --sysroot=%{sysroot:empty} -nogpuinc -nogpulib

// RUN: %{hip} --offload-arch=amdgcnspirv 2>&1 | check-jobs %s --prefix=AMD
// AMD: -cc1 -fcuda-is-device spirv64-amd-amdhsa -emit-llvm-bc -fembed-bitcode=marker
// AMD: llvm-link
// AMD: *llvm-spirv* --spirv-max-version=1.6
// AMD: clang-offload-bundler -targets=*,hip-spirv64-amd-amdhsa--amdgcnspirv

// RUN: %{hip} --offload=spirv64 2>&1 | check-jobs %s --prefix=ANY
// ANY: -cc1 -fcuda-is-device spirv64 -vectorize-loops=false
// ANY: *llvm-spirv* --spirv-max-version=1.1
// ANY: clang-offload-bundler -targets=*,hip-spirv64----generic

// RUN: not %clang -### -c %s --target=x86_64-linux-gnu --offload=spirv64 -nogpulib 2>&1 | FileCheck %s
// CHECK: error: '--hip-path' must be specified when offloading to SPIR-V
