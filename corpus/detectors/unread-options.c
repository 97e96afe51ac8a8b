// A detector that never runs never reads its options, so a bad value is not an error and the option is unused.
// REQUIRES: clang>=17

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --sysroot=%{sysroot:empty}

// RUN: %{cc} --hip-version=x.y 2>&1 | FileCheck %s --check-prefix=LAZY
// LAZY-NOT: error:
// LAZY: warning: argument unused during compilation: '--hip-version=x.y'
// LAZY-NOT: error:
