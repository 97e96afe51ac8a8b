// From Armv8.4, half precision brings its multiply-add along, which can be taken away again.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -c %s --target=aarch64-linux-gnu

// RUN: %{cc} -march=armv8.4-a+fp16 2>&1 | check-jobs %s --prefix=BOTH
// BOTH: -cc1 +fullfp16 +fp16fml

// RUN: %{cc} -march=armv8.4-a+fp16+nofp16fml 2>&1 | check-jobs %s --prefix=HALF
// HALF: -cc1 +fullfp16
// HALF-LACKS: +fp16fml
