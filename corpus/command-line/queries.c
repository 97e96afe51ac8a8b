// The -print flags report on the selected toolchain.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -print-file-name=crtbegin.o | FileCheck %s --check-prefix=FILE
// FILE: /gcc/x86_64-linux-gnu/12/crtbegin.o{{$}}

// RUN: %{cc} --rtlib=libgcc -print-libgcc-file-name | FileCheck %s --check-prefix=LIBGCC
// LIBGCC: /gcc/x86_64-linux-gnu/12/libgcc.a{{$}}

// RUN: %{cc} -print-search-dirs | FileCheck %s --check-prefix=FOLDERS
// FOLDERS: programs: =
// FOLDERS-NEXT: libraries: ={{.*}}/gcc/x86_64-linux-gnu/12:

// RUN: %{cc} --version | FileCheck %s --check-prefix=VERSION
// VERSION: clang version {{[0-9]+\.[0-9]+}}
// VERSION-NEXT: Target: x86_64-{{(unknown)?}}-linux-gnu
// VERSION-NEXT: Thread model: posix
