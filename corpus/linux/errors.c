// A linker or a library that does not exist is named.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: not %{cc} -fuse-ld=imaginary 2>&1 | FileCheck %s --check-prefix=LINKER
// LINKER: error: invalid linker name in argument '-fuse-ld=imaginary'

// RUN: not %{cc} --rtlib=imaginary 2>&1 | FileCheck %s --check-prefix=RUNTIME
// RUNTIME: error: invalid runtime library name in argument '--rtlib=imaginary'

// RUN: not %{cc} --rtlib=libgcc --unwindlib=libunwind 2>&1 | FileCheck %s --check-prefix=UNWINDER
// UNWINDER: error: --rtlib=libgcc requires --unwindlib=libgcc
