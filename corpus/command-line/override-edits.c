// CCC_OVERRIDE_OPTIONS can prepend an argument and replace the -O level, and reports each edit.
// REQUIRES: clang>=19

// RUN: env 'CCC_OVERRIDE_OPTIONS=^-DFIRST Os ?' %clang -### -c %s -DTYPED -O2 2> output
// RUN: FileCheck %s < output
// CHECK: ### Adding argument -DFIRST at beginning
// CHECK: ### Deleting argument -O2
// CHECK: ### Unrecognized edit: ?

// RUN: check-jobs %s < output
// JOB: -cc1 -Os
// JOB-HAS: -D FIRST -D TYPED
