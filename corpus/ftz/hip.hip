// For HIP the mode is in the function's attribute. There is no module flag for it.
// REQUIRES: clang>=14, amdgpu-registered-target

// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu --cuda-device-only -nogpuinc -nogpulib --offload-arch=gfx906 -S \
// DEFINE:   -emit-llvm -o - %s

// RUN: %{cc} -fgpu-flush-denormals-to-zero | FileCheck %s --check-prefix=ON
// ON: attributes #0 = {{.*preserve-?sign}}
// ON-NOT: reflect-ftz

// RUN: %{cc} | FileCheck %s --check-prefix=OFF
// OFF: define {{.*}}void @kernel()
// OFF-NOT: {{preserve-?sign}}

extern "C" __attribute__((device)) void kernel() {}
