// The last standard wins, and -ansi is one.

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} -std=c99 -std=gnu11 2>&1 | check-jobs %s --prefix=LAST
// LAST: -cc1
// LAST-HAS: -std=gnu11
// LAST-LACKS: -std=c99

// RUN: %{cc} -ansi 2>&1 | check-jobs %s --prefix=ANSI
// ANSI: -cc1
// ANSI-HAS: -std=c89

// RUN: %{cc} -ffreestanding -fno-builtin-memcpy 2>&1 | check-jobs %s --prefix=FREESTANDING
// FREESTANDING: -cc1
// FREESTANDING-HAS: -ffreestanding
