// CUDA 12.6 is known. A toolkit from the future is used, with a warning.
// REQUIRES: clang>=20

// DEFINE: %{cc} = %clang -### -S %s --target=x86_64-linux-gnu --cuda-device-only --cuda-gpu-arch=sm_90

// RUN: %{cc} --cuda-path=%{sysroot:cuda-toolkit-12.6} 2>&1 | check-jobs %s --prefix=KNOWN
// KNOWN: -cc1
// KNOWN-HAS: -target-sdk-version=12.6
// KNOWN-HAS: -target-feature +ptx85

// RUN: %{cc} --cuda-path=%{sysroot:cuda-toolkit-future} 2>&1 | FileCheck %s --check-prefix=FUTURE
// FUTURE: warning: CUDA version {{.*}}is newer than the latest
// FUTURE: "-cc1"
