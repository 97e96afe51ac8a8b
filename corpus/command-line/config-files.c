// A configuration file's flags come first, so the command line overrides them. They are never called unused.
// REQUIRES: clang>=16

// RUN: echo '# A comment.' > own.cfg
// RUN: echo '-DCONFIGURED -O1 -I<CFGDIR>/headers -Lunused' >> own.cfg
// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --config=./own.cfg

// RUN: %{cc} -DTYPED -O2 2>&1 | check-jobs %s --prefix=FIRST
// FIRST: -cc1
// FIRST-HAS: -D CONFIGURED
// FIRST-HAS: -D TYPED
// FIRST-HAS: -I /*/headers
// FIRST-HAS: -O2
// FIRST-LACKS: -O1

// RUN: %{cc} -Werror 2>&1 | FileCheck %s --check-prefix=NAMED
// NAMED: Configuration file: {{.*}}own.cfg
