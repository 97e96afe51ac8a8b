// -mcpu rewrites the triple's version, upwards or downwards.
// REQUIRES: arm-registered-target

// DEFINE: %{cc} = %clang -emit-llvm -S %s -o -

// RUN: %{cc} -target arm-linux-gnueabi -mcpu=cortex-a8 | FileCheck %s --check-prefix=NEWER
// NEWER: target triple = "armv7-{{(unknown)?}}-linux-gnueabi"

// RUN: %{cc} -target armv7-linux-gnueabi -mcpu=arm7tdmi | FileCheck %s --check-prefix=OLDER
// OLDER: target triple = "armv4t-{{(unknown)?}}-linux-gnueabi"

void function(void) {}
