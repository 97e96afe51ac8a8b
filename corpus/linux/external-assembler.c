// Without the integrated assembler, cc1 writes text for the toolchain's own.
// REQUIRES: clang>=14

// RUN: %clang -### -c %s -o out.o --target=aarch64-linux-gnu --sysroot=%{sysroot:gcc-cross-aarch64} \
// RUN:   -fno-integrated-as -Wa,--noexecstack 2>&1 | FileCheck %s --check-prefix=EXTERNAL
// EXTERNAL: "-cc1" {{.*}}"-S"
// EXTERNAL-SAME: "-o" "[[TEXT:[^"]+]]"
// EXTERNAL-NEXT: as" "-EL"
// EXTERNAL-SAME: "--noexecstack" "-o" "out.o" "[[TEXT]]"
