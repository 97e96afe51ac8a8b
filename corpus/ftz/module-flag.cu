// The module tells NVVM's reflection pass whether to flush, under every spelling.
// REQUIRES: clang>=4, nvptx-registered-target

// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_50 \
// DEFINE:   -S -emit-llvm -o - %s

// RUN: %{cc} -fcuda-flush-denormals-to-zero | FileCheck %s --check-prefix=ON
// RUN: %{cc} -fno-cuda-flush-denormals-to-zero -fcuda-flush-denormals-to-zero | FileCheck %s --check-prefix=ON
// ON: !{i32 4, !"nvvm-reflect-ftz", i32 1}

// RUN: %{cc} | FileCheck %s --check-prefix=OFF
// RUN: %{cc} -fcuda-flush-denormals-to-zero -fno-cuda-flush-denormals-to-zero | FileCheck %s --check-prefix=OFF
// OFF: !{i32 4, !"nvvm-reflect-ftz", i32 0}

extern "C" __attribute__((device)) void kernel() {}
