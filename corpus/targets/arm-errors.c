// Windows needs Armv7, and execute-only code on Armv6-M cannot be position-independent.
// REQUIRES: clang>=18

// RUN: not %clang -### -c %s --target=thumbv7-windows-gnu -mcpu=arm1176jzf-s 2>&1 | FileCheck %s --check-prefix=WINDOWS
// WINDOWS: error: the target architecture '{{.*}}v6{{.*}}' is not supported by the target

// RUN: not %clang -### -c %s --target=thumbv6m-none-eabi -mexecute-only -fropi 2>&1 | FileCheck %s --check-prefix=M0
// M0: error: option '-mexecute-only' cannot be specified with '-fropi'
