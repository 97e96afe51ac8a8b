// Android takes the runtimes of the highest API level that is not above the target's.
// REQUIRES: clang>=19
// RUN: mkdir -p r/lib/aarch64-unknown-linux-android21 r/lib/aarch64-unknown-linux-android30
// RUN: mkdir -p plain/lib/aarch64-unknown-linux-android

// RUN: %clang -print-runtime-dir -resource-dir=r --target=aarch64-linux-android29 | FileCheck %s
// CHECK: r/lib/aarch64-unknown-linux-android21

// RUN: %clang -### -c %s -resource-dir=plain --target=aarch64-linux-android29 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN: warning: using unversioned Android target directory plain/lib/aarch64-unknown-linux-android
