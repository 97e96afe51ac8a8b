// Firmware gets the CPU's floating-point ABI, and links with its own script and no start files.
// REQUIRES: clang>=19

// RUN: %clang -### %s --target=thumbv7em-none-eabihf -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard \
// RUN:   -fshort-enums --sysroot=%{sysroot:empty} -Os -g -ffreestanding -ffunction-sections -fdata-sections \
// RUN:   -fno-common -fno-unwind-tables -nostartfiles -Wl,--gc-sections -Wl,-Map=firmware.map -T link.ld 2>&1 | \
// RUN:   check-jobs %s --prefix=M4
// M4: -cc1
// M4-HAS: -target-cpu cortex-m4
// M4-HAS: -mfloat-abi hard
// M4-HAS: -fshort-enums
// M4: --gc-sections
// M4-HAS: -T link.ld
// M4-LACKS: *crt0.o
