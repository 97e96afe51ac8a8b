// The last level wins, and brings the vectorisers with it from -O2.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=PLAIN
// PLAIN: -cc1
// PLAIN-LACKS: -O*
// PLAIN-LACKS: -vectorize-loops

// RUN: %{cc} -O0 -O2 2>&1 | check-jobs %s --prefix=TWO
// TWO: -cc1
// TWO-HAS: -O2
// TWO-HAS: -vectorize-loops -vectorize-slp
// TWO-LACKS: -O0

// RUN: %{cc} -O 2>&1 | check-jobs %s --prefix=ONE
// ONE: -cc1
// ONE-HAS: -O1
// ONE-LACKS: -vectorize-loops

// RUN: %{cc} -O3 -Oz 2>&1 | check-jobs %s --prefix=SMALL
// SMALL: -cc1
// SMALL-HAS: -Oz
// SMALL-HAS: -vectorize-slp
// SMALL-LACKS: -vectorize-loops

// RUN: %{cc} -O3 -fno-vectorize -fno-slp-vectorize 2>&1 | check-jobs %s --prefix=SCALAR
// SCALAR: -cc1
// SCALAR-HAS: -O3
// SCALAR-LACKS: -vectorize-*
