// Build systems request the list of included headers through the environment.
// REQUIRES: clang>=16

// RUN: env CC_PRINT_HEADERS=1 CC_PRINT_HEADERS_FILE=headers.txt %clang -### -c %s --target=x86_64-linux-gnu 2>&1 \
// RUN:   | check-jobs %s
// JOB: -cc1
// JOB-HAS: -header-include-file headers.txt

// RUN: %clang -### -c %s --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=PLAIN
// PLAIN-NONE: -header-include-file
