// With LTO, cc1 writes bitcode and the linker gets the CPU and the level.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -flto -O2 2>&1 | check-jobs %s --prefix=FULL
// FULL: -cc1 -emit-llvm-bc -flto=full
// FULL: -m elf_x86_64 -plugin-opt=mcpu=x86-64 -plugin-opt=O2

// RUN: %{cc} -flto=thin 2>&1 | check-jobs %s --prefix=THIN
// THIN: -cc1 -flto=thin
// THIN: -m elf_x86_64 -plugin-opt=thinlto

// RUN: %{cc} -flto -fno-lto 2>&1 | check-jobs %s --prefix=OFF
// OFF: -cc1 -emit-obj
// OFF-NONE: -plugin-opt=*
