// `-fsanitize=function` is an error outside the small code model, but the `undefined` group still enables it.
// REQUIRES: clang>=22

// RUN: not %clang -### -c %s --target=x86_64-linux-gnu -fsanitize=undefined,function -mcmodel=large 2>&1 | FileCheck %s
// CHECK: error: invalid argument '-fsanitize=function' only allowed with '-mcmodel=small'
// CHECK: "-fsanitize={{[^"]*}},function,
