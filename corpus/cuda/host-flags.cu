// A stack protector is for the host alone.
// REQUIRES: clang>=16

// RUN: %clang -### -c %s --target=x86_64-linux-gnu -nogpuinc -nogpulib -fstack-protector-all 2>&1 | check-jobs %s
// JOB: -cc1 -fcuda-is-device
// JOB-LACKS: -stack-protector
// JOB-COUNT-1: -cc1 -stack-protector
