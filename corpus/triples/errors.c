// A CPU or a mode that the target lacks is rejected by the driver.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### -c %s

// RUN: not %{cc} --target=arm-linux-gnueabi -mcpu=cortex-z9 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: error: unsupported argument 'cortex-z9' to option '-mcpu='

// RUN: not %{cc} --target=arm-none-eabi -mcpu=cortex-m4 -marm 2>&1 | FileCheck %s --check-prefix=MODE
// MODE: error: CPU 'cortex-m4' does not support 'ARM' execution mode

// RUN: not %{cc} --target=armv7-linux-gnueabi -mfloat-abi=firm 2>&1 | FileCheck %s --check-prefix=FLOAT
// FLOAT: error: invalid float ABI '-mfloat-abi=firm'

// RUN: not %{cc} --target=aarch64-linux-gnu -mavx2 2>&1 | FileCheck %s --check-prefix=FOREIGN
// FOREIGN: error: unsupported option '-mavx2' for target
