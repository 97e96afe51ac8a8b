// The host and device jobs get the toolkit's headers and clang's wrapper for them, unless told not to.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --cuda-path=%{sysroot:cuda-toolkit-11.8} \
// DEFINE:   --cuda-gpu-arch=sm_70

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=WITH
// WITH-COUNT-2: -cc1
// WITH-HAS: -internal-isystem */cuda-toolkit-11.8/include
// WITH-HAS: -include __clang_cuda_runtime_wrapper.h

// RUN: %{cc} -nogpuinc 2>&1 | check-jobs %s --prefix=WITHOUT
// WITHOUT-COUNT-2: -cc1
// WITHOUT-LACKS: */cuda-toolkit-11.8/include
// WITHOUT-LACKS: __clang_cuda_runtime_wrapper.h

// RUN: %{cc} -nogpulib 2>&1 | check-jobs %s --prefix=NOLIB
// NOLIB-COUNT-2: -cc1
// NOLIB-LACKS: -mlink-builtin-bitcode
