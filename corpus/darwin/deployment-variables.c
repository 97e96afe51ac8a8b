// Of the variables for macOS and for iOS, the architecture picks one. Two for mobile systems conflict.
// REQUIRES: clang>=19
// DEFINE: %{both} = env MACOSX_DEPLOYMENT_TARGET=13.1 IPHONEOS_DEPLOYMENT_TARGET=16.2 %clang -### -c %s

// RUN: %{both} --target=x86_64-apple-darwin 2>&1 | check-jobs %s --prefix=MAC
// MAC: -cc1 x86_64-apple-macosx13.1.0

// RUN: %{both} --target=arm64-apple-darwin 2>&1 | check-jobs %s --prefix=PHONE
// PHONE: -cc1 arm64-apple-ios16.2.0

// RUN: not env IPHONEOS_DEPLOYMENT_TARGET=16 TVOS_DEPLOYMENT_TARGET=17 \
// RUN:   %clang -### -c %s --target=arm64-apple-darwin 2>&1 | FileCheck %s
// CHECK: error: conflicting deployment targets, both '16' and '17' are present in environment
