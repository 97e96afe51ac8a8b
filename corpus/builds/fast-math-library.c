// A shared library that is built with fast math does not change the floating-point mode of the programs that load it.
// REQUIRES: clang>=19

// RUN: %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} -O3 -ffast-math \
// RUN:   -fno-finite-math-only -march=x86-64-v3 -fPIC -fvisibility=hidden -shared 2>&1 | check-jobs %s \
// RUN:   --prefix=LIBRARY
// LIBRARY: -cc1
// LIBRARY-HAS: -funsafe-math-optimizations
// LIBRARY-LACKS: -menable-no-nans
// LIBRARY: -shared
// LIBRARY-LACKS: *crtfastmath.o

// RUN: %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} -O3 -ffast-math 2>&1 | \
// RUN:   check-jobs %s --prefix=PROGRAM
// PROGRAM: --eh-frame-hdr
// PROGRAM-HAS: *crtfastmath.o
