// Each device function carries the mode. Its spelling has changed twice.
// REQUIRES: clang>=4, nvptx-registered-target

// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_50 \
// DEFINE:   -S -emit-llvm -o - %s

// RUN: %{cc} -fcuda-flush-denormals-to-zero | FileCheck %s --check-prefix=ON
// ON: define {{.*}}void @kernel() [[GROUP:#[0-9]+]]
// ON: attributes [[GROUP]] =
// ON-SAME: {{"nvptx-f32ftz"="true"|"denormal-fp-math-f32"="preserve-sign,preserve-sign"|denormal_fpenv\(float: preservesign\)}}

// RUN: %{cc} | FileCheck %s --check-prefix=OFF
// OFF: define {{.*}}void @kernel()
// OFF-NOT: {{nvptx-f32ftz|preserve-?sign}}

extern "C" __attribute__((device)) void kernel() {}
