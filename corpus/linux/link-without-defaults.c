// The start files and the default libraries can be left out, apart or together.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} --rtlib=libgcc \
// DEFINE:   --unwindlib=libgcc

// RUN: %{cc} -nostartfiles 2>&1 | check-jobs %s --prefix=START
// START: -m elf_x86_64
// START-HAS: -lc
// START-LACKS: */crt*.o

// RUN: %{cc} -nodefaultlibs 2>&1 | check-jobs %s --prefix=LIBRARIES
// LIBRARIES: -m elf_x86_64
// LIBRARIES-HAS: */crti.o
// LIBRARIES-LACKS: -lc
// LIBRARIES-LACKS: -lgcc

// RUN: %{cc} -nostdlib 2>&1 | check-jobs %s --prefix=BOTH
// BOTH: -m elf_x86_64
// BOTH-LACKS: */crt*.o
// BOTH-LACKS: -lc

// RUN: %{cc} -nolibc 2>&1 | check-jobs %s --prefix=LIBC
// LIBC: -m elf_x86_64
// LIBC-HAS: -lgcc
// LIBC-LACKS: -lc
