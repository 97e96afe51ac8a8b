// An OpenCL kernel carries the same attribute as a CUDA one, and there is no module flag.
// REQUIRES: clang>=14, amdgpu-registered-target, builtin-headers

// DEFINE: %{cc} = %clang --target=amdgcn-amd-amdhsa -nogpulib -O0 -S -emit-llvm -o - %s

// RUN: %{cc} -mcpu=gfx803 | FileCheck %s --implicit-check-not=nvvm-reflect-ftz
// RUN: %{cc} -mcpu=gfx906 -cl-denorms-are-zero | FileCheck %s
// CHECK: attributes #0 = {{.*}} {{"denormal-fp-math-f32"="preserve-sign,preserve-sign"|denormal_fpenv\(float: preservesign\)}}

// RUN: %{cc} -mcpu=gfx906 | FileCheck %s --check-prefix=OFF --implicit-check-not=denormal
// OFF: define {{.*}}amdgpu_kernel void @nothing(

kernel void nothing(void) {}
