// A C file beside a HIP file is compiled for the host alone.
// REQUIRES: clang>=16

// RUN: touch plain.c
// RUN: %clang -### -c %s plain.c --target=x86_64-linux-gnu -nogpuinc -nogpulib --offload-arch=gfx906 2>&1 \
// RUN:   | check-jobs %s
// JOB-COUNT-1: -cc1 -fcuda-is-device
// JOB-COUNT-1: -cc1 plain.c
// JOB-LACKS: -fcuda-is-device
