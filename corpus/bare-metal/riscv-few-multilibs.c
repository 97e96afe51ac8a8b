// GCCs for RISC-V that were built with few multilibs.
// REQUIRES: clang>=19

// DEFINE: %{gcc} = lib/gcc/riscv32-unknown-elf
// DEFINE: %{cc} = %clang --target=riscv32-unknown-elf -march=rv32im -mabi=ilp32 --gcc-toolchain=.

// A smaller instruction set serves only once some multilib has atomic instructions.
// RUN: mkdir -p %{gcc}/12/rv32i/ilp32 && touch %{gcc}/12/rv32i/ilp32/crtbegin.o
// RUN: %{cc} -print-multi-directory | FileCheck %s --check-prefix=NONE
// NONE: {{^\.$}}
// RUN: mkdir -p %{gcc}/12/rv32iac/ilp32 && touch %{gcc}/12/rv32iac/ilp32/crtbegin.o
// RUN: %{cc} -print-multi-directory | FileCheck %s --check-prefix=REUSED
// REUSED: rv32i/ilp32

// Of two GCCs, the libraries are those of the newer one's multilib, in whichever order they are listed.
// RUN: mkdir -p %{gcc}/14/rv32im/ilp32 && touch %{gcc}/14/rv32im/ilp32/crtbegin.o
// RUN: %{cc} -### %s 2>&1 | FileCheck %s --check-prefix=NEWER
// NEWER: "-L./lib/gcc/riscv32-unknown-elf/14/rv32im/ilp32"
