// The last -g flag sets how much debug information there is.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} -g 2>&1 | check-jobs %s --prefix=KIND -DKIND=constructor
// RUN: %{cc} -g0 -g3 2>&1 | check-jobs %s --prefix=KIND -DKIND=constructor
// RUN: %{cc} -g -gline-tables-only 2>&1 | check-jobs %s --prefix=KIND -DKIND=line-tables-only
// RUN: %{cc} -g1 2>&1 | check-jobs %s --prefix=KIND -DKIND=line-tables-only
// RUN: %{cc} -g -fstandalone-debug 2>&1 | check-jobs %s --prefix=KIND -DKIND=standalone
// KIND: -cc1
// KIND-HAS: -debug-info-kind=[[KIND]]

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=NOTHING
// RUN: %{cc} -g -g0 2>&1 | check-jobs %s --prefix=NOTHING
// NOTHING: -cc1
// NOTHING-LACKS: -debug-info-kind=*
