// for x86_64 on haiku, the driver crashes: it was killed by SIGSEGV without a stack dump, on `-### --target=x86_64-haiku -c -x c /dev/null`
// Found in clang version 22.1.0 by `drivecheck fuzz triples`; finding format 1.
// To reproduce: /usr/bin/sh driver.sh -### --target=x86_64-haiku -c -x c /dev/null
// It also shows in a fresh process.
//
// RUN: env LLVM_DISABLE_SYMBOLIZATION=1 %clang -### --target=x86_64-haiku -c -x c /dev/null || not env LLVM_DISABLE_SYMBOLIZATION=1 %clang -### --target=x86_64-haiku -c -x c /dev/null
