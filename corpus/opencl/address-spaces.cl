// Before 2.0 a builtin has an overload for each address space. With a generic space, one serves them all.
// REQUIRES: clang>=15, builtin-headers

// DEFINE: %{cc} = %clang -O0 -S -emit-llvm -o - %s

// RUN: %{cc} --target=spir64 -cl-std=CL1.2 | FileCheck %s --check-prefix=NAMED
// NAMED: call {{.*}} @_Z5fractfPU3AS1f(
// NAMED: call {{.*}} @_Z6vload4mPU3AS2Kf(

// RUN: %{cc} --target=spir64 -cl-std=CL2.0 | FileCheck %s --check-prefix=GENERIC
// GENERIC: addrspacecast
// GENERIC: call {{.*}} @_Z5fractfPU3AS4f(
// GENERIC: call {{.*}} @_Z6vload4mPU3AS2Kf(

// RUN: %{cc} --target=spir -cl-std=CL1.2 | FileCheck %s --check-prefix=NARROW
// NARROW: call {{.*}} @_Z6vload4jPU3AS2Kf(

// RUN: %{cc} --target=x86_64-linux-gnu -cl-std=CL1.2 | FileCheck %s --check-prefix=FLAT
// FLAT: call {{.*}} @_Z5fractfPU8CLglobalf(

float split(float x, global float *whole) { return fract(x, whole); }
float4 load(constant float *table) { return vload4(0, table); }
