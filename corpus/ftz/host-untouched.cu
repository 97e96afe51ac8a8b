// The host's half of the file is compiled as if the flag were absent.
// REQUIRES: clang>=4, x86-registered-target

// RUN: %clang --target=x86_64-linux-gnu --cuda-host-only -nocudainc -nocudalib -fcuda-flush-denormals-to-zero -S \
// RUN:   -emit-llvm -o - %s | FileCheck %s --check-prefix=HOST
// HOST: define {{.*}}void @function()
// HOST-NOT: {{nvvm-reflect-ftz|nvptx-f32ftz|preserve-?sign}}

extern "C" void function() {}
