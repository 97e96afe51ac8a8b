// A call that fits nothing, or fits two overloads equally, is an error.
// REQUIRES: clang>=14, builtin-headers

// RUN: not %clang --target=spir64 -fsyntax-only %s 2>&1 | FileCheck %s

// CHECK: errors.cl:[[@LINE+1]]:33: error: call to 'sin' is ambiguous
float ambiguous(int x) { return sin(x); }

// CHECK: errors.cl:[[@LINE+1]]:44: error: no matching function for call to 'max'
float4 widths(float4 a, float2 b) { return max(a, b); }

// CHECK: error: too few arguments to function call, expected 1, have 0
void count(void) { barrier(); }
