// The ABI is part of the loader's name.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --target=riscv64-linux-gnu --sysroot=%{sysroot:gcc-cross-riscv64} -no-pie \
// DEFINE:   --rtlib=libgcc --unwindlib=libgcc

// RUN: %{cc} -mabi=lp64d 2>&1 | check-jobs %s --prefix=DOUBLE
// DOUBLE: -m elf64lriscv
// DOUBLE-HAS: -dynamic-linker /lib/ld-linux-riscv64-lp64d.so.1
// DOUBLE-HAS: */gcc-cross/riscv64-linux-gnu/12/crtbegin.o

// RUN: %{cc} -mabi=lp64 2>&1 | check-jobs %s --prefix=SOFT
// SOFT: -m elf64lriscv
// SOFT-HAS: -dynamic-linker /lib/ld-linux-riscv64-lp64.so.1
