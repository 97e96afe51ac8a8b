// Saying where to measure coverage, and not how, is deprecated.
// REQUIRES: clang>=16

// RUN: %clang -### -c %s --target=x86_64-linux-gnu -fsanitize-coverage=func 2>&1 | FileCheck %s
// CHECK: warning: argument '-fsanitize-coverage=[func|bb|edge]' is deprecated
