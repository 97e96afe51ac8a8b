// A newer iOS raises the default processor, but never lowers arm64e's.
// REQUIRES: clang>=22

// RUN: %clang -### -c %s --target=arm64-apple-ios18 2>&1 | check-jobs %s -DCPU=apple-a10
// RUN: %clang -### -c %s --target=arm64e-apple-ios18 2>&1 | check-jobs %s -DCPU=apple-a12
// JOB: -cc1
// JOB-HAS: -target-cpu [[CPU]]
