// --rtlib and --unwindlib choose between GCC's support libraries and LLVM's.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} --rtlib=compiler-rt --unwindlib=libunwind 2>&1 | check-jobs %s --prefix=LLVM
// LLVM: -m elf_x86_64
// LLVM-HAS: */libclang_rt.builtins*.a
// LLVM-HAS: -lunwind
// LLVM-LACKS: -lgcc

// RUN: %{cc} --rtlib=libgcc --unwindlib=libgcc -static-libgcc 2>&1 | check-jobs %s --prefix=STATIC
// STATIC: -m elf_x86_64
// STATIC-HAS: -lgcc -lgcc_eh
// STATIC-LACKS: -lgcc_s
