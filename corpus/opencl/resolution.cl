// An exact match beats a promotion, a promotion beats a conversion, and a conversion beats filling a vector.
// REQUIRES: clang>=14, builtin-headers

// RUN: %clang --target=spir64 -O0 -S -emit-llvm -o - %s | FileCheck %s

// CHECK-LABEL: @exact(
// CHECK: call {{.*}} @_Z3maxDv4_fS_(
float4 exact(float4 a, float4 b) { return max(a, b); }

// CHECK-LABEL: @promoted(
// CHECK: call {{.*}} @_Z5mul24ii(
int promoted(short a, uchar b) { return mul24(a, b); }

// CHECK-LABEL: @converted(
// CHECK: call {{.*}} @_Z4fmaxDv4_ff(
float4 converted(float4 a) { return fmax(a, 1); }

// CHECK-LABEL: @filled(
// CHECK: call {{.*}} @_Z3powDv2_fS_(
float2 filled(float2 a) { return pow(a, 2.0f); }
