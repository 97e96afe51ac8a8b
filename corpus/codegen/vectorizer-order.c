// -fno-slp-vectorize and -fno-vectorize apply whether they come before or after the optimization level.
// REQUIRES: clang>=16
// XFAIL: clang<22
// Upstream bug: an -O2 after -fno-slp-vectorize or -fno-vectorize enables the vectorizer again.

// RUN: %clang -### -c %s --target=x86_64-linux-gnu -O2 -fno-slp-vectorize -fno-vectorize 2>&1 | check-jobs %s
// RUN: %clang -### -c %s --target=x86_64-linux-gnu -fno-slp-vectorize -fno-vectorize -O2 2>&1 | check-jobs %s
// JOB: -cc1 -O2
// JOB-LACKS: -vectorize-slp
// JOB-LACKS: -vectorize-loops
