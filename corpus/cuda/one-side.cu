// --cuda-host-only and --cuda-device-only leave out the other jobs, and the last of them wins.

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu -nocudainc -nocudalib --cuda-gpu-arch=sm_50

// RUN: %{cc} --cuda-host-only 2>&1 | check-jobs %s --prefix=HOST
// RUN: %{cc} --cuda-device-only --cuda-host-only 2>&1 | check-jobs %s --prefix=HOST
// HOST-NONE: -fcuda-is-device
// HOST-COUNT-1: -cc1
// HOST-HAS: -aux-triple nvptx64-nvidia-cuda

// RUN: %{cc} --cuda-device-only 2>&1 | check-jobs %s --prefix=DEVICE
// RUN: %{cc} --cuda-host-only --cuda-device-only 2>&1 | check-jobs %s --prefix=DEVICE
// DEVICE-COUNT-1: -cc1
// DEVICE-HAS: -fcuda-is-device
