// Only the effect of the flush flags reaches cc1, only on the device, and the last flag wins.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu -nogpuinc -nogpulib --offload-arch=sm_50

// RUN: %{cc} -fgpu-flush-denormals-to-zero 2>&1 | check-jobs %s --prefix=ON
// RUN: %{cc} -fcuda-flush-denormals-to-zero 2>&1 | check-jobs %s --prefix=ON
// RUN: %{cc} -fno-gpu-flush-denormals-to-zero -fcuda-flush-denormals-to-zero 2>&1 | check-jobs %s --prefix=ON
// ON-COUNT-1: -cc1 -fdenormal-fp-math-f32=preserve-sign,preserve-sign
// ON-HAS: -fcuda-is-device
// ON-NONE: -f*flush-denormals-to-zero

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=OFF
// RUN: %{cc} -fno-cuda-flush-denormals-to-zero 2>&1 | check-jobs %s --prefix=OFF
// RUN: %{cc} -fcuda-flush-denormals-to-zero -fno-gpu-flush-denormals-to-zero 2>&1 | check-jobs %s --prefix=OFF
// OFF-COUNT-2: -cc1
// OFF-LACKS: -fdenormal-fp-math*
// OFF-LACKS: -f*flush-denormals-to-zero
