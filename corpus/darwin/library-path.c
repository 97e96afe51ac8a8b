// LIBRARY_PATH counts for each of Apple's architectures, and elsewhere only for the host's.
// REQUIRES: clang>=19

// RUN: env LIBRARY_PATH=one:two %clang -### %s --target=armv7k-apple-watchos9 2>&1 | check-jobs %s --prefix=APPLE
// APPLE: *ld -Lone -Ltwo

// RUN: env LIBRARY_PATH=one:two %clang -### %s --target=m68k-linux-gnu 2>&1 | check-jobs %s --prefix=CROSS
// CROSS: *ld
// CROSS-LACKS: -Lone
