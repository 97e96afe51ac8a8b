// A builtin exists from its version on, and only while its extension does.
// REQUIRES: clang>=15, builtin-headers

// DEFINE: %{cc} = %clang --target=spir64 -O0 -S -emit-llvm -o - %s

// RUN: %{cc} -cl-std=CL2.0 | FileCheck %s
// CHECK: call {{.*}} @_Z3ctzj(
// CHECK: call {{.*}} @_Z8atom_incPU3AS1Vj(

// RUN: not %{cc} -cl-std=CL1.2 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: error: {{.*}}'ctz'
// OLD-NOT: error: {{.*}}'atom_inc'

// RUN: not %{cc} -cl-std=CL2.0 -Xclang -cl-ext=-cl_khr_global_int32_base_atomics 2>&1 | FileCheck %s --check-prefix=OFF
// OFF-NOT: error: {{.*}}'ctz'
// OFF: error: {{.*}}'atom_inc'

// RUN: not %{cc} -cl-std=CL3.0 -Xclang -cl-ext=-cl_khr_fp64 2>&1 | FileCheck %s --check-prefix=CONFLICT
// CONFLICT: error: options cl_khr_fp64 and __opencl_c_fp64 are set to different values

uint zeros(uint x) { return ctz(x); }
uint next(global uint *counter) { return atom_inc(counter); }
