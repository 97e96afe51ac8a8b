// GCC's multilib for a smaller instruction set serves a larger one, but never across the atomic extension.
// REQUIRES: clang>=18

// DEFINE: %{which} = %clang --gcc-toolchain=%{sysroot:gcc-riscv-multilib} --target=riscv32-unknown-elf -print-multi-directory

// RUN: %{which} -march=rv32imc -mabi=ilp32 | FileCheck %s --check-prefix=REUSED
// REUSED: rv32im/ilp32

// RUN: %{which} -march=rv32imac -mabi=ilp32 | FileCheck %s --check-prefix=NONE
// NONE: {{^\.$}}
