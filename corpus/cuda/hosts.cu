// The device's pointer width and auxiliary triple follow the host.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -S %s --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_50

// RUN: %{cc} --target=aarch64-linux-gnu 2>&1 | check-jobs %s --prefix=AARCH64
// AARCH64: -cc1
// AARCH64-HAS: -triple nvptx64-nvidia-cuda
// AARCH64-HAS: -aux-triple aarch64-unknown-linux-gnu

// RUN: %{cc} --target=powerpc64le-linux-gnu 2>&1 | check-jobs %s --prefix=POWER
// POWER: -cc1
// POWER-HAS: -triple nvptx64-nvidia-cuda
// POWER-HAS: -aux-triple powerpc64le-unknown-linux-gnu

// RUN: %{cc} --target=i386-linux-gnu 2>&1 | check-jobs %s --prefix=X86
// X86: -cc1
// X86-HAS: -triple nvptx-nvidia-cuda
// X86-HAS: -aux-triple i386-unknown-linux-gnu
