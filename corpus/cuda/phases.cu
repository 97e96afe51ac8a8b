// The older offloading driver takes the device through each phase before the host's back end.
// REQUIRES: clang>=16

// RUN: %clang -ccc-print-phases -c %s --target=x86_64-linux-gnu -nogpuinc -nogpulib --no-offload-new-driver \
// RUN:   --offload-arch=sm_70 2>&1 | FileCheck %s
// CHECK: compiler, {1}, ir, (host-cuda)
// CHECK: preprocessor, {3}, cuda-cpp-output, (device-cuda, sm_70)
// CHECK-NEXT: compiler, {4}, ir, (device-cuda, sm_70)
// CHECK-NEXT: backend, {5}, assembler, (device-cuda, sm_70)
// CHECK-NEXT: assembler, {6}, object, (device-cuda, sm_70)
// CHECK: linker, {8, 9}, cuda-fatbin, (device-cuda)

// RUN: %clang -### -fsyntax-only %s --target=x86_64-linux-gnu -nogpuinc -nogpulib --no-offload-new-driver 2>&1 \
// RUN:   | check-jobs %s
// JOB-COUNT-2: -cc1 -fsyntax-only
