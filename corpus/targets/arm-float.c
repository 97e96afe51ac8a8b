// The three float ABIs of ARM, and its FPU.

// DEFINE: %{cc} = %clang -### -c %s --target=armv7-linux-gnueabi

// RUN: %{cc} -mfloat-abi=soft 2>&1 | check-jobs %s --prefix=SOFT
// SOFT: -cc1
// SOFT-HAS: -msoft-float -mfloat-abi soft
// SOFT-HAS: -target-feature +soft-float

// RUN: %{cc} -mfloat-abi=softfp 2>&1 | check-jobs %s --prefix=SOFTFP
// SOFTFP: -cc1
// SOFTFP-HAS: -mfloat-abi soft
// SOFTFP-HAS: -target-feature +soft-float-abi
// SOFTFP-LACKS: -msoft-float

// RUN: %{cc} -mfloat-abi=hard -mfpu=neon-vfpv4 2>&1 | check-jobs %s --prefix=NEON
// NEON: -cc1
// NEON-HAS: -target-feature +neon
// NEON-HAS: -target-feature +vfp4
// NEON-LACKS: +soft-float-abi
