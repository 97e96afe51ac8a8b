// The dependency file and its target are named after the output, unless they are given.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s -o out.o --target=x86_64-linux-gnu

// RUN: %{cc} -MD 2>&1 | check-jobs %s --prefix=ALL
// ALL: -cc1
// ALL-HAS: -dependency-file out.d -MT out.o
// ALL-HAS: -sys-header-deps

// RUN: %{cc} -MMD -MF deps -MT goal -MP 2>&1 | check-jobs %s --prefix=USER
// USER: -cc1
// USER-HAS: -dependency-file deps -MT goal
// USER-HAS: -MP
// USER-LACKS: -sys-header-deps
