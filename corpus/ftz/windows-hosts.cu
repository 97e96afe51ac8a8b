// The host's system makes no difference to flushing.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s -nogpuinc -nogpulib --offload-arch=sm_50 -fgpu-flush-denormals-to-zero

// RUN: %{cc} --target=x86_64-pc-windows-msvc 2>&1 | check-jobs %s --prefix=ON
// RUN: %{cc} --target=x86_64-w64-windows-gnu 2>&1 | check-jobs %s --prefix=ON
// RUN: %{cc} --target=aarch64-linux-gnu 2>&1 | check-jobs %s --prefix=ON
// ON-COUNT-1: -cc1 -fdenormal-fp-math-f32=preserve-sign,preserve-sign
// ON-HAS: -fcuda-is-device
