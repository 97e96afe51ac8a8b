// -m32 and -mx32 select a directory of the same GCC, and another loader.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-multilib} -no-pie --rtlib=libgcc \
// DEFINE:   --unwindlib=libgcc

// RUN: %{cc} -m32 2>&1 | check-jobs %s --prefix=I386
// I386: -m elf_i386
// I386-HAS: -dynamic-linker /lib/ld-linux.so.2
// I386-HAS: */lib32/crti.o */12/32/crtbegin.o

// RUN: %{cc} -mx32 2>&1 | check-jobs %s --prefix=X32
// X32: -m elf32_x86_64
// X32-HAS: -dynamic-linker /libx32/ld-linux-x32.so.2
// X32-HAS: */libx32/crti.o */12/x32/crtbegin.o
