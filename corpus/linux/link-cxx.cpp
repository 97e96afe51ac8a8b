// Only the C++ driver links a C++ library.
// REQUIRES: clang>=14

// DEFINE: %{link} = -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %clangxx %{link} -stdlib=libstdc++ 2>&1 | check-jobs %s --prefix=GNU
// GNU: -m elf_x86_64
// GNU-HAS: -lstdc++ -lm

// RUN: %clangxx %{link} -stdlib=libc++ 2>&1 | check-jobs %s --prefix=LLVM
// LLVM: -m elf_x86_64
// LLVM-HAS: -lc++ -lm
// LLVM-LACKS: -lstdc++

// RUN: %clangxx %{link} -stdlib=libstdc++ -static-libstdc++ 2>&1 | check-jobs %s --prefix=STATIC
// STATIC: -m elf_x86_64
// STATIC-HAS: -Bstatic -lstdc++ -Bdynamic

// RUN: %clang %{link} 2>&1 | check-jobs %s --prefix=WITHOUT
// RUN: %clangxx %{link} -nostdlib++ 2>&1 | check-jobs %s --prefix=WITHOUT
// WITHOUT: -m elf_x86_64
// WITHOUT-LACKS: -lstdc++
// WITHOUT-LACKS: -lc++
