// The last of the PIC and PIE flags decides, and Windows on x86-64 leaves no choice.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} -fPIC 2>&1 | check-jobs %s --prefix=BIG
// RUN: %{cc} -fPIE -fPIC 2>&1 | check-jobs %s --prefix=BIG
// RUN: %{cc} --target=x86_64-pc-windows-msvc 2>&1 | check-jobs %s --prefix=BIG
// BIG: -cc1
// BIG-HAS: -mrelocation-model pic -pic-level 2
// BIG-LACKS: -pic-is-pie

// RUN: %{cc} -fpic 2>&1 | check-jobs %s --prefix=SMALL
// SMALL: -cc1
// SMALL-HAS: -pic-level 1

// RUN: %{cc} -fPIE 2>&1 | check-jobs %s --prefix=PIE
// PIE: -cc1
// PIE-HAS: -pic-level 2 -pic-is-pie

// RUN: %{cc} -fPIC -fno-pic 2>&1 | check-jobs %s --prefix=STATIC
// STATIC: -cc1
// STATIC-HAS: -mrelocation-model static
// STATIC-LACKS: -pic-level
