// A GCC for a bare-metal target gives the start files, newlib and the linker.
// REQUIRES: clang>=14

// RUN: %clang -### %s --target=riscv32-unknown-elf --gcc-toolchain=%{sysroot:gcc-riscv32-elf} --sysroot= \
// RUN:   --rtlib=libgcc -fuse-ld= 2>&1 | check-jobs %s --prefix=LINK
// LINK: riscv32-unknown-elf-ld
// LINK-HAS: -m elf32lriscv
// LINK-HAS: */riscv32-unknown-elf/lib/crt0.o */13.2.0/crtbegin.o
// LINK-HAS: -lgloss
