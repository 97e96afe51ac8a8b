// With LTO on the device, -S gives IR as text.
// REQUIRES: clang>=16, clang<23

// RUN: %clang -### -S %s --target=x86_64-linux-gnu -nogpuinc -nogpulib --offload-arch=gfx906 -foffload-lto \
// RUN:   --offload-device-only 2>&1 | check-jobs %s
// JOB: -cc1 -fcuda-is-device -emit-llvm
