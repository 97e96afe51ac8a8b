// A type that a symbol has already named is written as a substitution.
// REQUIRES: clang>=15, builtin-headers

// RUN: %clang --target=spir64 -cl-std=CL2.0 -O0 -S -emit-llvm -o - %s | FileCheck %s

// CHECK: call {{.*}} @_Z6remquoDv4_fS_PU3AS4Dv4_i(
float4 remainder4(float4 x, int4 *quotient) { return remquo(x, x, quotient); }

// CHECK: call {{.*}} @_Z21async_work_group_copyPU3AS3Dv2_iPU3AS1KS_m9ocl_event(
void copy(local int2 *to, global int2 *from) { async_work_group_copy(to, from, 8, 0); }

// CHECK: call {{.*}} @_Z39atomic_compare_exchange_strong_explicitPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_(
bool swap(global atomic_int *cell, int *expected) {
  return atomic_compare_exchange_strong_explicit(cell, expected, 1, memory_order_acquire, memory_order_relaxed);
}

// CHECK: call {{.*}} @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(
float4 corner(read_only image2d_t image, sampler_t sampler) { return read_imagef(image, sampler, (int2)(0, 0)); }
