// A MIPS toolchain has a multilib for each byte order, float ABI and width.
// REQUIRES: clang>=17

// RUN: %clang -### %s --target=mips-mti-linux-gnu --gcc-toolchain=%{sysroot:gcc-mips-mti} -EL -msoft-float 2>&1 \
// RUN:   | check-jobs %s --prefix=GCC
// GCC: -m elf32ltsmip
// GCC-HAS: -L*/7.4.0/mipsel-r2-soft/lib

// RUN: %clang -### %s --target=mips-mti-linux --sysroot=%{sysroot:empty} -EL 2>&1 | check-jobs %s --prefix=MUSL
// MUSL: -dynamic-linker /lib/ld-musl-mipsel.so.1
// MUSL-HAS: */mipsel-r2-hard-musl/lib/linux/libclang_rt.builtins-mips.a
