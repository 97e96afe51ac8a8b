// Thumb, byte order and the float ABI are all written into the triple that cc1 gets.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=armv7-linux-gnueabi -mthumb 2>&1 | check-jobs %s --prefix=THUMB
// THUMB: -cc1
// THUMB-HAS: -triple thumbv7-unknown-linux-gnueabi

// RUN: %{cc} --target=thumbv7-linux-gnueabi -marm 2>&1 | check-jobs %s --prefix=ARM
// ARM: -cc1
// ARM-HAS: -triple armv7-unknown-linux-gnueabi

// RUN: %{cc} --target=armv7-linux-gnueabi -mbig-endian 2>&1 | check-jobs %s --prefix=BIG
// BIG: -cc1
// BIG-HAS: -triple armebv7-unknown-linux-gnueabi

// RUN: %{cc} --target=armv7-linux-gnueabi -mfloat-abi=hard 2>&1 | check-jobs %s --prefix=HARD
// HARD: -cc1
// HARD-HAS: -triple armv7-unknown-linux-gnueabihf
// HARD-HAS: -mfloat-abi hard

// RUN: %{cc} --target=arm-none-eabi -mcpu=cortex-m4 2>&1 | check-jobs %s --prefix=MICRO
// MICRO: -cc1
// MICRO-HAS: -triple thumbv7em-*-eabi
// MICRO-HAS: -target-cpu cortex-m4
