// An ARM triple without a version gets the oldest that its ABI allows. Debian's clang is patched to differ.
// REQUIRES: arm-registered-target

// DEFINE: %{cc} = %clang -emit-llvm -S %s -o -

// RUN: %{cc} -target arm-linux-gnueabi | FileCheck %s --check-prefix=SOFT
// SOFT: target datalayout = "e-m:e-p:32:32-{{(Fi8-)?}}i64:64-v128:64:128-a:0:32-n32-S64"
// SOFT-NEXT: target triple = "armv4t-{{(unknown)?}}-linux-gnueabi"

// RUN: %{cc} -target arm-linux-gnueabihf | FileCheck %s --check-prefix=HARD
// HARD: target triple = "armv6k{{z?}}-{{(unknown)?}}-linux-gnueabihf"

void function(void) {}
