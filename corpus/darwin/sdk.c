// An SDK gives the deployment version where nothing else does, and tells the linker what it was built against.

// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s -isysroot %{sysroot:macos-sdk}/MacOSX15.0.sdk -mlinker-version=1053

// RUN: %{cc} --target=x86_64-apple-darwin 2>&1 | check-jobs %s --prefix=INFERRED
// INFERRED: -cc1
// INFERRED-HAS: -triple x86_64-apple-macosx15.0.0
// INFERRED-HAS: -target-sdk-version=15.0
// INFERRED: -syslibroot
// INFERRED-HAS: -platform_version macos 15.0.0 15.0

// RUN: env MACOSX_DEPLOYMENT_TARGET=12.3 %{cc} --target=x86_64-apple-darwin 2>&1 | check-jobs %s --prefix=VARIABLE
// VARIABLE: -syslibroot
// VARIABLE-HAS: -platform_version macos 12.3.0 15.0

// RUN: %{cc} --target=arm64-apple-ios17 2>&1 | FileCheck %s --check-prefix=MISMATCH
// MISMATCH: warning: using sysroot for '{{MacOSX|macosx15.0}}' but targeting '{{iPhone|arm64-apple-ios}}
