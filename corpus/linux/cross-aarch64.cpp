// A cross GCC gives the headers, the start files and the linker.
// REQUIRES: clang>=4

// RUN: %clangxx -### %s --target=aarch64-linux-gnu --sysroot=%{sysroot:gcc-cross-aarch64} -no-pie -stdlib=libstdc++ \
// RUN:   --rtlib=libgcc --unwindlib=libgcc 2>&1 | check-jobs %s --prefix=CROSS
// CROSS: -cc1 */aarch64-linux-gnu/include/c++/12
// CROSS: -m aarch64linux
// CROSS-HAS: -dynamic-linker /lib/ld-linux-aarch64.so.1
// CROSS-HAS: */aarch64-linux-gnu/lib/crti.o */gcc-cross/aarch64-linux-gnu/12/crtbegin.o
