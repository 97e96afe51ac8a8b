// Each kind of output has its own start files.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} --rtlib=libgcc \
// DEFINE:   --unwindlib=libgcc

// RUN: %{cc} -no-pie 2>&1 | check-jobs %s --prefix=FIXED
// FIXED: -m elf_x86_64
// FIXED-HAS: */crt1.o */crti.o */crtbegin.o
// FIXED-LACKS: -pie

// RUN: %{cc} -shared 2>&1 | check-jobs %s --prefix=SHARED
// SHARED: -m elf_x86_64
// SHARED-HAS: -shared
// SHARED-HAS: */crti.o */crtbeginS.o
// SHARED-LACKS: */*crt1.o
// SHARED-LACKS: -dynamic-linker

// RUN: %{cc} -static 2>&1 | check-jobs %s --prefix=STATIC
// STATIC: -m elf_x86_64
// STATIC-HAS: -static
// STATIC-HAS: */crt1.o */crti.o */crtbeginT.o
// STATIC-HAS: --start-group -lgcc -lgcc_eh -lc --end-group
// STATIC-LACKS: -dynamic-linker

// RUN: %{cc} -static-pie 2>&1 | check-jobs %s --prefix=STATICPIE
// STATICPIE: -m elf_x86_64
// STATICPIE-HAS: -static -pie --no-dynamic-linker
// STATICPIE-HAS: */rcrt1.o

// RUN: %{cc} -r 2>&1 | check-jobs %s --prefix=PARTIAL
// PARTIAL: -m elf_x86_64
// PARTIAL-HAS: -r
// PARTIAL-LACKS: */crti.o
// PARTIAL-LACKS: -lc
