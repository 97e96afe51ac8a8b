// A GCC under a vendor's triple is found, with its C library in lib64.
// REQUIRES: clang>=4

// RUN: %clang -### %s --target=x86_64-redhat-linux --sysroot=%{sysroot:gcc-lib64} -no-pie --rtlib=libgcc \
// RUN:   --unwindlib=libgcc 2>&1 | check-jobs %s --prefix=LINK
// LINK: -m elf_x86_64
// LINK-HAS: */lib64/crt1.o */lib64/crti.o */gcc/x86_64-redhat-linux/13/crtbegin.o
