// The builtins are declared in the compile step also when -save-temps splits it from preprocessing.
// REQUIRES: clang>=19
// XFAIL: clang<21
// Upstream bug: with -save-temps, an OpenCL compile loses its builtin functions.

// RUN: %clang -### -c %s --target=spir64 -emit-llvm -save-temps 2>&1 | check-jobs %s
// JOB: -cc1 cl-cpp-output
// JOB-HAS: -fdeclare-opencl-builtins
