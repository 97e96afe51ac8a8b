// `-working-directory` is where the driver looks for inputs, and cc1 is told of it.
// REQUIRES: clang>=19
// RUN: mkdir there && touch there/only.c

// RUN: %clang -### -c only.c -working-directory there --target=x86_64-linux-gnu 2>&1 | check-jobs %s
// JOB: -cc1 only.c
// JOB-HAS: -working-directory *there

// RUN: not %clang -### -c %s -working-directory nowhere 2>&1 | FileCheck %s
// CHECK: error: unable to set working directory: nowhere
