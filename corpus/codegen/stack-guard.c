// On RISC-V a thread-local stack guard needs an offset, and a global one does not.
// REQUIRES: clang>=20

// DEFINE: %{cc} = %clang -### -c %s --target=riscv64-linux-gnu

// RUN: %{cc} -mstack-protector-guard=global 2>&1 | check-jobs %s
// JOB: -cc1 -mstack-protector-guard=global

// RUN: not %{cc} -mstack-protector-guard=tls 2>&1 | FileCheck %s
// CHECK: error: '-mstack-protector-guard=tls' is used without '-mstack-protector-guard-offset'
