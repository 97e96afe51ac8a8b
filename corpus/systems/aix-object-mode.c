// On AIX, OBJECT_MODE chooses the width unless a flag does.
// REQUIRES: clang>=19, clang<23

// RUN: env OBJECT_MODE=64 %clang -print-target-triple --target=powerpc-ibm-aix | FileCheck %s --check-prefix=WIDE
// WIDE: powerpc64-ibm-aix

// RUN: env OBJECT_MODE=64 %clang -print-target-triple --target=powerpc-ibm-aix -m32 | FileCheck %s --check-prefix=NARROW
// RUN: env OBJECT_MODE=32 %clang -print-target-triple --target=powerpc64-ibm-aix | FileCheck %s --check-prefix=NARROW
// NARROW: powerpc-ibm-aix

// RUN: not env OBJECT_MODE=16 %clang -### -c %s --target=powerpc-ibm-aix 2>&1 | FileCheck %s
// CHECK: error: OBJECT_MODE setting 16 is not recognized and is not a valid setting
