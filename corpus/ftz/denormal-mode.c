// -fdenormal-fp-math reaches cc1 with its output and input modes spelled out, unless it is the default.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=aarch64-linux-gnu

// RUN: %{cc} -fdenormal-fp-math=preserve-sign 2>&1 | check-jobs %s --prefix=SIGN
// SIGN: -cc1
// SIGN-HAS: -fdenormal-fp-math=preserve-sign,preserve-sign

// RUN: %{cc} -fdenormal-fp-math=positive-zero,ieee 2>&1 | check-jobs %s --prefix=MIXED
// MIXED: -cc1
// MIXED-HAS: -fdenormal-fp-math=positive-zero,ieee

// RUN: %{cc} -fdenormal-fp-math=preserve-sign -fdenormal-fp-math=ieee 2>&1 | check-jobs %s --prefix=IEEE
// IEEE: -cc1
// IEEE-LACKS: -fdenormal-fp-math*
