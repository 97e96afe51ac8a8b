// -mabi=pauthtest becomes the environment wherever the Linux toolchain serves, and nowhere else.
// REQUIRES: clang>=19
// XFAIL: clang<22
// Upstream bug: -mabi=pauthtest changes the environment of systems that do not have it.

// DEFINE: %{triple} = %clang -mabi=pauthtest -print-effective-triple

// RUN: %{triple} --target=aarch64-linux | FileCheck %s --match-full-lines --check-prefix=LINUX
// LINUX: aarch64-unknown-linux-pauthtest

// RUN: %{triple} --target=aarch64-elfiamcu | FileCheck %s --match-full-lines --check-prefix=IAMCU
// IAMCU: aarch64-unknown-elfiamcu-pauthtest

// RUN: %{triple} --target=aarch64-freebsd | FileCheck %s --match-full-lines --check-prefix=BSD
// BSD: aarch64-unknown-freebsd
