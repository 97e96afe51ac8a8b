// A program linked with -ffast-math gets the start file that flushes denormals.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -ffast-math 2>&1 | check-jobs %s --prefix=FAST
// FAST: -m elf_x86_64
// FAST-HAS: */crtfastmath.o

// RUN: %{cc} -ffast-math -fno-fast-math 2>&1 | check-jobs %s --prefix=EXACT
// EXACT: -m elf_x86_64
// EXACT-LACKS: */crtfastmath.o

// A shared library does not, since that would change every program that loads it.
// RUN: %{cc} -ffast-math -shared 2>&1 | check-jobs %s --prefix=%if clang>=19 %{EXACT%} %else %{FAST%}
