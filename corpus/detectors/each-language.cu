// A CUDA compile takes nothing from ROCm, and a HIP compile nothing from CUDA.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -c --target=x86_64-linux-gnu --sysroot=%{sysroot:workstation} --cuda-path-ignore-env

// RUN: %{cc} --offload-arch=sm_70 %s 2>&1 | check-jobs %s --prefix=CUDA
// CUDA-COUNT-2: -cc1 */workstation/usr/local/cuda/include
// CUDA-LACKS: */workstation/opt/rocm*

// RUN: %{cc} --offload-arch=gfx906 -x hip %s 2>&1 | check-jobs %s --prefix=HIP
// HIP-COUNT-2: -cc1 */workstation/opt/rocm/include
// HIP-LACKS: */workstation/usr/local/cuda*
