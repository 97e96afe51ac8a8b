// Only x86-64 has a threshold for large data.
// REQUIRES: clang>=18

// RUN: %clang -### -c %s --target=x86_64-linux-gnu -mcmodel=medium 2>&1 | check-jobs %s --prefix=X86
// X86: -cc1 -mcmodel=medium -mlarge-data-threshold=65536

// RUN: %clang -### -c %s --target=aarch64-linux-gnu -fno-pic -mcmodel=large 2>&1 | check-jobs %s --prefix=ARM
// ARM: -cc1 -mcmodel=large
// ARM-LACKS: -mlarge-data-threshold=*
