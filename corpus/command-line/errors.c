// Mistakes on the command line are errors, with a suggestion where there is a near one.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### --target=x86_64-linux-gnu

// RUN: not %{cc} -c %s -fno-exeptions 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: unknown argument '-fno-exeptions'; did you mean '-fno-exceptions'?

// RUN: not %{cc} -c %s -o 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: argument to '-o' is missing (expected 1 value)

// RUN: not %{cc} -c absent.c 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: no such file or directory: 'absent.c'

// RUN: not %{cc} -c %s %s -o one.o 2>&1 | FileCheck %s --check-prefix=OUTPUTS
// OUTPUTS: error: cannot specify -o when generating multiple output files

// RUN: not %{cc} -c -x cobol %s 2>&1 | FileCheck %s --check-prefix=LANGUAGE
// LANGUAGE: error: language not recognized: 'cobol'

// RUN: not %{cc} -c %s --config=./absent.cfg 2>&1 | FileCheck %s --check-prefix=CONFIG
// CONFIG: error: configuration file '{{.*}}absent.cfg' cannot be opened

// RUN: not %{cc} -c %s -Lfolder -Werror 2>&1 | FileCheck %s --check-prefix=STRICT
// STRICT: error: argument unused during compilation: '-Lfolder'
