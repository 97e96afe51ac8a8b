// MSP430's multilibs are listed even where none fits the command.
// REQUIRES: clang>=19

// RUN: mkdir -p lib/gcc/msp430-elf/14/430 && touch lib/gcc/msp430-elf/14/430/crtbegin.o
// RUN: %clang -### -v %s --target=msp430-elf --gcc-toolchain=. -fexceptions 2>&1 | FileCheck %s
// CHECK: Candidate multilib: 430;
// CHECK-NEXT: Selected multilib: .;
