// AddressSanitizer instruments the compile, and its runtime is linked whole into programs only.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} -fsanitize=address

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=PROGRAM
// PROGRAM: -cc1 -fsanitize=address -fsanitize-address-use-after-scope
// PROGRAM: -m elf_x86_64
// PROGRAM-HAS: --whole-archive */libclang_rt.asan*.a --no-whole-archive
// PROGRAM-HAS: -lpthread

// RUN: %{cc} -shared 2>&1 | check-jobs %s --prefix=LIBRARY
// LIBRARY: -m elf_x86_64
// LIBRARY-LACKS: */libclang_rt.asan.a
// LIBRARY-LACKS: */libclang_rt.asan-*.a

// RUN: %{cc} -fno-sanitize=address 2>&1 | check-jobs %s --prefix=OFF
// OFF-NONE: -fsanitize=*
// OFF-NONE: */libclang_rt.asan*
