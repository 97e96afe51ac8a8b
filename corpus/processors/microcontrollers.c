// The device decides the libraries and the memory layout.
// REQUIRES: clang>=17

// RUN: %clang -### %s --target=avr -mmcu=atmega328p --sysroot=%{sysroot:avr} 2>&1 | check-jobs %s --prefix=AVR
// AVR: avr-ld -mavr5 -l:crtatmega328p.o
// AVR-HAS: --defsym=__DATA_REGION_ORIGIN__=0x800100

// RUN: %clang -### %s --target=avr --sysroot=%{sysroot:avr} 2>&1 | FileCheck %s --check-prefix=NO-DEVICE
// NO-DEVICE: warning: no target microcontroller specified
// NO-DEVICE: warning: standard library not linked

// RUN: %clang -### %s --target=msp430 -mmcu=msp430f4783 --sysroot=%{sysroot:empty} 2>&1 | check-jobs %s --prefix=MSP
// MSP: -cc1 -D__MSP430F4783__
// MSP: msp430-elf-ld -lmul_32 -Tmsp430f4783.ld
