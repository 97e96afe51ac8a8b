// A missing toolkit, a broken one and a GPU that it cannot serve are each named.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --cuda-path-ignore-env

// RUN: not %{cc} --sysroot=%{sysroot:empty} -nogpulib 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %{cc} --sysroot=%{sysroot:empty} -nogpulib --target=x86_64-pc-windows-msvc 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: cannot find CUDA installation; provide its path via '--cuda-path'

// RUN: not %{cc} --sysroot=%{sysroot:cuda-no-libdevice} -nogpuinc --cuda-gpu-arch=sm_70 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LIBDEVICE
// LIBDEVICE: error: cannot find libdevice for sm_70

// RUN: not %{cc} --cuda-path=%{sysroot:cuda-toolkit-10.2} --cuda-gpu-arch=sm_80 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: GPU arch sm_80 is supported by CUDA versions between 11.0 and

// RUN: not %{cc} -nogpuinc -nogpulib --cuda-gpu-arch=sm_19 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unsupported CUDA gpu architecture: sm_19

// RUN: %{cc} --sysroot=%{sysroot:cuda-no-libdevice} -nogpulib --cuda-gpu-arch=sm_70 2>&1 \
// RUN:   | check-jobs %s --prefix=USABLE
// USABLE: -cc1 -fcuda-is-device
