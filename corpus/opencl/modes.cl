// The driver chooses the table of builtins. The full header is had by turning that off and asking for the header.
// REQUIRES: clang>=14, builtin-headers

// DEFINE: %{cc} = %clang --target=spir64 -cl-std=CL2.0 -O0 -S -emit-llvm -o - %s

// RUN: %{cc} -### 2>&1 | check-jobs %s --prefix=TABLE
// TABLE: -cc1
// TABLE-HAS: -finclude-default-header -fdeclare-opencl-builtins

// RUN: %{cc} -### -cl-no-stdinc -Xclang -finclude-default-header 2>&1 | check-jobs %s --prefix=HEADER
// HEADER: -cc1
// HEADER-HAS: -finclude-default-header
// HEADER-LACKS: -fdeclare-opencl-builtins

// RUN: %{cc} | FileCheck %s
// RUN: %{cc} -cl-no-stdinc -Xclang -finclude-default-header | FileCheck %s
// CHECK: call spir_func float @_Z3sinf(
// CHECK: declare {{.*}}spir_func float @_Z3sinf(

// RUN: not %{cc} -cl-no-stdinc 2>&1 | FileCheck %s --check-prefix=NEITHER
// NEITHER: error: {{.*}}'sin'

float wave(float x) { return sin(x); }
