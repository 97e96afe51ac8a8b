// Unreferenced methods are left out only where types are described once, and not in type units.
// REQUIRES: clang>=19

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu -g -gomit-unreferenced-methods

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=OMITTED
// OMITTED: -cc1 -gomit-unreferenced-methods

// RUN: %{cc} -fstandalone-debug 2>&1 | check-jobs %s --prefix=KEPT
// RUN: %{cc} -fdebug-types-section 2>&1 | check-jobs %s --prefix=KEPT
// KEPT: -cc1
// KEPT-LACKS: -gomit-unreferenced-methods
