// compiler-rt's builtins come after the user's inputs.
// REQUIRES: clang>=19

// RUN: mkdir -p r/lib/avr && touch r/lib/avr/libclang_rt.builtins.a
// RUN: %clang -### %s -lown --target=avr -mmcu=atmega328p --sysroot=%{sysroot:avr} -resource-dir=r \
// RUN:   -rtlib=compiler-rt 2>&1 | FileCheck %s
// CHECK: "-lown" "r/lib/avr/libclang_rt.builtins.a" "--end-group"
