// One job reads every header whose interface is extracted, so they must be of one language.
// REQUIRES: clang>=19
// RUN: touch one.h two.h three.hpp

// RUN: %clang -### -extract-api --product-name=Shapes one.h two.h --target=x86_64-linux-gnu 2>&1 | check-jobs %s
// JOB-COUNT-1: -cc1
// JOB-HAS: -extract-api --product-name=Shapes
// JOB-HAS: -x c-header one.h two.h

// RUN: not %clang -### -extract-api one.h three.hpp --target=x86_64-linux-gnu 2>&1 | FileCheck %s
// CHECK: error: header file 'three.hpp' input 'c++-header' does not match the type of prior input
