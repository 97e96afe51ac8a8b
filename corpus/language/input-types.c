// The suffix gives the language, -x overrides it, and -x none goes back.

// RUN: touch a.cc b.m c.i d.S e.s f.txt
// DEFINE: %{cc} = %clang -### -c --target=x86_64-linux-gnu

// RUN: %{cc} a.cc b.m c.i d.S e.s 2>&1 | check-jobs %s --prefix=SUFFIX
// SUFFIX: -cc1 c++ a.cc
// SUFFIX: -cc1 objective-c b.m
// SUFFIX: -cc1 cpp-output c.i
// SUFFIX: -cc1 -E assembler-with-cpp d.S
// SUFFIX-COUNT-2: -cc1as

// RUN: %{cc} -x c++ f.txt -x none %s 2>&1 | check-jobs %s --prefix=FORCED
// FORCED: -cc1 c++ f.txt
// FORCED: -cc1 c */input-types.c
