// The target triple is the requested one; the effective one has the CPU's version in it.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang --target=arm-linux-gnueabi -mcpu=cortex-a8

// RUN: %{cc} -print-target-triple | FileCheck %s --check-prefix=TARGET
// RUN: %{cc} -dumpmachine | FileCheck %s --check-prefix=TARGET
// TARGET: {{^}}arm-unknown-linux-gnueabi{{$}}

// RUN: %{cc} -print-effective-triple | FileCheck %s --check-prefix=EFFECTIVE
// EFFECTIVE: {{^}}armv7-unknown-linux-gnueabi{{$}}
