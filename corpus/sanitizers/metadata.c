// The lists and limits of coverage and metadata are checked only when they are on.
// REQUIRES: clang>=21

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: echo 'fun:skipped' > list.txt
// RUN: %{cc} -fexperimental-sanitize-metadata=atomics -fexperimental-sanitize-metadata-ignorelist=list.txt 2>&1 \
// RUN:   | check-jobs %s --prefix=LIST
// LIST: -cc1 -fexperimental-sanitize-metadata-ignorelist=list.txt

// RUN: not %{cc} -fsanitize-coverage=stack-depth -fsanitize-coverage-stack-depth-callback-min=-1 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEPTH
// DEPTH: error: invalid value '-1' in '-fsanitize-coverage-stack-depth-callback-min=-1'
