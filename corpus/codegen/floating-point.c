// -ffast-math is a bundle of flags, any of which can be taken back.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=DEFAULT
// RUN: %{cc} -ffast-math -fno-fast-math 2>&1 | check-jobs %s --prefix=DEFAULT
// DEFAULT: -cc1
// DEFAULT-HAS: -fmath-errno
// DEFAULT-HAS: -ffp-contract=on
// DEFAULT-LACKS: -ffast-math
// DEFAULT-LACKS: -menable-no-nans

// RUN: %{cc} -ffast-math 2>&1 | check-jobs %s --prefix=FAST
// FAST: -cc1
// FAST-HAS: -ffast-math
// FAST-HAS: -ffinite-math-only
// FAST-HAS: -ffp-contract=fast
// FAST-HAS: -freciprocal-math
// FAST-LACKS: -fmath-errno

// RUN: %{cc} -ffast-math -fno-finite-math-only 2>&1 | check-jobs %s --prefix=PARTLY
// PARTLY: -cc1
// PARTLY-HAS: -freciprocal-math
// PARTLY-LACKS: -ffast-math
// PARTLY-LACKS: -menable-no-nans

// RUN: %{cc} -ffp-model=strict 2>&1 | check-jobs %s --prefix=STRICT
// STRICT: -cc1
// STRICT-HAS: -frounding-math
// STRICT-HAS: -ffp-contract=off
// STRICT-HAS: -ffp-exception-behavior=strict
