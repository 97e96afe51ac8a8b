// OpenCL's builtins are declared by the compiler, unless the standard headers are turned off.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=spir64 -emit-llvm

// RUN: %{cc} -cl-std=CL2.0 2>&1 | check-jobs %s --prefix=DEFAULT
// DEFAULT: -cc1
// DEFAULT-HAS: -cl-std=CL2.0
// DEFAULT-HAS: -finclude-default-header -fdeclare-opencl-builtins

// RUN: %{cc} -cl-no-stdinc 2>&1 | check-jobs %s --prefix=BARE
// BARE: -cc1
// BARE-LACKS: -fdeclare-opencl-builtins
