// Fuchsia links position-independent programs, and protects the stack unasked.

// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:empty} -resource-dir=%{sysroot:empty}

// RUN: %{cc} --target=x86_64-unknown-fuchsia 2>&1 | FileCheck %s -DSANITIZER=safe-stack
// RUN: %{cc} --target=aarch64-unknown-fuchsia 2>&1 | FileCheck %s -DSANITIZER=shadow-call-stack
// CHECK: "-fsanitize=[[SANITIZER]]"
// CHECK: "-z" "now"{{.*}}"-pie"{{.*}}"-dynamic-linker" "ld.so.1"
