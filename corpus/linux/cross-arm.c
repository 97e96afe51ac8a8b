// The float ABI picks the loader.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### %s -no-pie --rtlib=libgcc --unwindlib=libgcc

// RUN: %{cc} --target=arm-linux-gnueabihf --sysroot=%{sysroot:gcc-cross-arm} 2>&1 | check-jobs %s --prefix=HARD
// HARD: -m armelf_linux_eabi
// HARD-HAS: -dynamic-linker /lib/ld-linux-armhf.so.3
// HARD-HAS: */gcc-cross/arm-linux-gnueabihf/12/crtbegin.o

// RUN: %{cc} --target=arm-linux-gnueabi --sysroot=%{sysroot:gcc-cross-armel} 2>&1 | check-jobs %s --prefix=SOFT
// SOFT: -m armelf_linux_eabi
// SOFT-HAS: -dynamic-linker /lib/ld-linux.so.3
// SOFT-HAS: */gcc-cross/arm-linux-gnueabi/12/crtbegin.o
