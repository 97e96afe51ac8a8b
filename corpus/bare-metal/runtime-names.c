// In the older layout, a runtime is named for the architecture as written, and not for the Thumb that it implies.
// REQUIRES: clang>=19
// RUN: mkdir -p r/lib/baremetal && touch r/lib/baremetal/libclang_rt.builtins-armv7m.a

// RUN: %clang -### %s --target=armv7m-none-eabi -mcpu=cortex-m4 -resource-dir=r 2>&1 | check-jobs %s
// JOB: r/lib/baremetal/libclang_rt.builtins-armv7m.a
