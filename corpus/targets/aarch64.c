// The CPU, the extensions and the branch protection of AArch64.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=aarch64-linux-gnu

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=DEFAULT
// DEFAULT: -cc1
// DEFAULT-HAS: -target-cpu generic
// DEFAULT-HAS: -target-feature +neon
// DEFAULT-HAS: -target-abi aapcs

// RUN: %{cc} -march=armv8.2-a+sve 2>&1 | check-jobs %s --prefix=ARCH
// ARCH: -cc1
// ARCH-HAS: -target-feature +v8.2a
// ARCH-HAS: -target-feature +sve

// RUN: %{cc} -mcpu=cortex-a76 2>&1 | check-jobs %s --prefix=CPU
// CPU: -cc1
// CPU-HAS: -target-cpu cortex-a76

// RUN: %{cc} -mbranch-protection=standard -ffixed-x18 2>&1 | check-jobs %s --prefix=PROTECTED
// PROTECTED: -cc1
// PROTECTED-HAS: -msign-return-address=non-leaf
// PROTECTED-HAS: -mbranch-target-enforce
// PROTECTED-HAS: -target-feature +reserve-x18
