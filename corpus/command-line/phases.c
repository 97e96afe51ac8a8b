// The earliest requested phase is the last one run, and it names the output.

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -E 2>&1 | check-jobs %s --prefix=ONLY -DACTION=-E -DOUTPUT=-
// RUN: %{cc} -S 2>&1 | check-jobs %s --prefix=ONLY -DACTION=-S -DOUTPUT=phases.s
// RUN: %{cc} -c 2>&1 | check-jobs %s --prefix=ONLY -DACTION=-emit-obj -DOUTPUT=phases.o
// RUN: %{cc} -S -c 2>&1 | check-jobs %s --prefix=ONLY -DACTION=-S -DOUTPUT=phases.s
// RUN: %{cc} -c -emit-llvm 2>&1 | check-jobs %s --prefix=ONLY -DACTION=-emit-llvm-bc -DOUTPUT=phases.bc
// RUN: %{cc} -S -emit-llvm 2>&1 | check-jobs %s --prefix=ONLY -DACTION=-emit-llvm -DOUTPUT=phases.ll
// ONLY-COUNT-1: -o
// ONLY-HAS: [[ACTION]]
// ONLY-HAS: -o [[OUTPUT]]

// RUN: %{cc} -fsyntax-only 2>&1 | check-jobs %s --prefix=SYNTAX
// SYNTAX: -cc1 -fsyntax-only
// SYNTAX-NONE: -o

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=LINK
// LINK: -m elf_x86_64
// LINK-HAS: -o a.out
