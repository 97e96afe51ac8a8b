// A flag for another architecture is an error, whichever input comes last.
// REQUIRES: clang>=19
// XFAIL: clang<20
// Upstream bug: a linker input after the source suppresses the error for another architecture's flag.

// RUN: not %clang -### --target=aarch64-linux-gnu -mavx2 -lm %s 2>&1 | FileCheck %s
// RUN: not %clang -### --target=aarch64-linux-gnu -mavx2 %s -lm 2>&1 | FileCheck %s
// CHECK: error: unsupported option '-mavx2' for target 'aarch64
