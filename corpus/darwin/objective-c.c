// Objective-C takes its runtime from the deployment target, and a library has options of its own.

// REQUIRES: clang>=18

// RUN: %clang -### -x objective-c %s --target=arm64-apple-macos13 -fobjc-arc -framework Foundation 2>&1 | check-jobs %s --prefix=ARC
// ARC: -cc1
// ARC-HAS: -fobjc-runtime=macosx-13.0.0
// ARC-HAS: -fobjc-arc
// ARC: -lSystem
// ARC-HAS: -lobjc

// RUN: not %clang -### %s --target=arm64-apple-macos13 -install_name a.dylib 2>&1 | FileCheck %s --check-prefix=PROGRAM
// PROGRAM: error: invalid argument '-install_name a.dylib' only allowed with '-dynamiclib'
