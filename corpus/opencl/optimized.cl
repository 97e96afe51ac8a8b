// OpenCL is optimized by default, so a call whose only effect is an unused result leaves no trace.
// REQUIRES: clang>=14, builtin-headers

// RUN: %clang --target=spir64 -w -S -emit-llvm -o - %s | FileCheck %s --implicit-check-not=_Z3cosf
// RUN: %clang --target=spir64 -w -cl-opt-disable -S -emit-llvm -o - %s | FileCheck %s --check-prefixes=CHECK,KEPT

// CHECK: define {{.*}}spir_kernel void @wave(
// CHECK: call {{.*}} @_Z13get_global_idj(
// KEPT: call {{.*}} @_Z3cosf(
// CHECK: call {{.*}} @_Z3sinf(
// CHECK: call {{.*}} @_Z7barrierj(
kernel void wave(global float *values) {
  size_t i = get_global_id(0);
  cos(values[i]);
  values[i] = sin(values[i]);
  barrier(CLK_GLOBAL_MEM_FENCE);
}
