// ARM's multiarch directory follows the float ABI, and a directory beside GCC's that is no version is ignored.
// REQUIRES: clang>=16

// RUN: mkdir -p root/usr/include/arm-linux-gnueabi root/usr/include/arm-linux-gnueabihf
// RUN: %clang -### -c %s --sysroot=root --target=armv7-linux-gnueabihf 2>&1 | check-jobs %s -DABI=gnueabihf
// RUN: %clang -### -c %s --sysroot=root --target=armv7-linux-gnueabi 2>&1 | check-jobs %s -DABI=gnueabi
// JOB: -cc1 root/usr/include/arm-linux-[[ABI]]

// RUN: mkdir -p root/usr/lib/gcc/x86_64-linux-gnu/12 root/usr/lib/gcc/x86_64-linux-gnu/13.x
// RUN: touch root/usr/lib/gcc/x86_64-linux-gnu/12/crtbegin.o root/usr/lib/gcc/x86_64-linux-gnu/13.x/crtbegin.o
// RUN: %clang -### %s --sysroot=root --gcc-toolchain= --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=GCC
// GCC: -Lroot/usr/lib/gcc/x86_64-linux-gnu/12
