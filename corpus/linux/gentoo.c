// On Gentoo, gcc-config's choice comes before the newest GCC.
// REQUIRES: clang>=16

// RUN: %clang -### %s --target=x86_64-pc-linux-gnu --sysroot=%{sysroot:gentoo} --gcc-toolchain= --rtlib=libgcc \
// RUN:   --unwindlib=libgcc 2>&1 | check-jobs %s
// JOB: -m elf_x86_64
// JOB-HAS: */x86_64-pc-linux-gnu/12/crtbegin*.o
