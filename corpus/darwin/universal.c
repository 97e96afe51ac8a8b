// Each -arch is compiled and linked by itself, and lipo joins the results.

// REQUIRES: clang>=18

// RUN: %clang -### %s --target=x86_64-apple-macos13 -arch x86_64 -arch arm64 -g -o both 2>&1 | FileCheck %s
// CHECK: "-triple" "x86_64-apple-macosx13.0.0"
// CHECK: "-arch" "x86_64"
// CHECK: "-triple" "arm64-apple-macosx13.0.0"
// CHECK: "-arch" "arm64"
// CHECK: lipo" "-create" "-output" "both"
// CHECK: dsymutil" "-o" "both.dSYM" "both"

// RUN: not %clang -### %s --target=x86_64-apple-macos13 -arch x86_64 -arch arm64 -E 2>&1 | FileCheck %s --check-prefix=TEXT
// TEXT: error: cannot use 'cpp-output' output with multiple -arch options
