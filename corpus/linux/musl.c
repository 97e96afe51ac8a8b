// musl has its own loader, and its headers come before the compiler's.
// REQUIRES: clang>=14

// RUN: %clang -### %s --target=x86_64-alpine-linux-musl --sysroot=%{sysroot:musl} -resource-dir=resources \
// RUN:   --rtlib=libgcc --unwindlib=libgcc 2>&1 | FileCheck %s --check-prefix=MUSL
// MUSL: "-internal-externc-isystem" "{{[^"]*}}/musl/usr/include" "-internal-isystem" "resources/include"
// MUSL-NEXT: "-dynamic-linker" "/lib/ld-musl-x86_64.so.1"
// MUSL-SAME: /gcc/x86_64-alpine-linux-musl/13.2.1/crtbeginS.o"
