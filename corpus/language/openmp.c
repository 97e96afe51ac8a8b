// OpenMP is both a dialect and a library; its SIMD part needs no library.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -fopenmp=libomp 2>&1 | check-jobs %s --prefix=FULL
// FULL: -cc1 -fopenmp
// FULL: -m elf_x86_64 -lomp -lpthread

// RUN: %{cc} -fopenmp-simd 2>&1 | check-jobs %s --prefix=SIMD
// SIMD: -cc1 -fopenmp-simd
// SIMD-NONE: -lomp
