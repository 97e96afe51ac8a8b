// GCC is found under the names that the Hurd and 32-bit LoongArch install it with.
// REQUIRES: clang>=22
// RUN: mkdir -p lib64/gcc/aarch64-gnu/14 lib/gcc/riscv64-gnu/14 lib32/gcc/loongarch32-linux-gnusf/14
// RUN: touch lib64/gcc/aarch64-gnu/14/crtbegin.o lib/gcc/riscv64-gnu/14/crtbegin.o
// RUN: touch lib32/gcc/loongarch32-linux-gnusf/14/crtbegin.o

// RUN: %clang -### %s -v --gcc-toolchain=. --target=aarch64-pc-hurd-gnu 2>&1 | FileCheck %s -DNAME=lib64/gcc/aarch64-gnu
// RUN: %clang -### %s -v --gcc-toolchain=. --target=riscv64-pc-hurd-gnu 2>&1 | FileCheck %s -DNAME=lib/gcc/riscv64-gnu
// RUN: %clang -### %s -v --gcc-toolchain=. --target=loongarch32-linux-gnu 2>&1 \
// RUN:   | FileCheck %s -DNAME=lib32/gcc/loongarch32-linux-gnusf
// CHECK: Selected GCC installation: ./[[NAME]]/14
