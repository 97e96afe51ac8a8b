// The CPU, the tuning and the features of x86.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=DEFAULT
// DEFAULT: -cc1
// DEFAULT-HAS: -target-cpu x86-64
// DEFAULT-HAS: -tune-cpu generic

// RUN: %{cc} -march=haswell -mtune=znver3 2>&1 | check-jobs %s --prefix=ARCH
// ARCH: -cc1
// ARCH-HAS: -target-cpu haswell
// ARCH-HAS: -tune-cpu znver3

// RUN: %{cc} -mavx2 -msse4.2 -mno-avx2 2>&1 | check-jobs %s --prefix=FEATURES
// FEATURES: -cc1
// FEATURES-HAS: -target-feature +sse4.2
// FEATURES-HAS: -target-feature -avx2
// FEATURES-LACKS: +avx2

// RUN: %{cc} -mno-red-zone -mcmodel=kernel 2>&1 | check-jobs %s --prefix=KERNEL
// KERNEL: -cc1
// KERNEL-HAS: -disable-red-zone
// KERNEL-HAS: -mcmodel=kernel
