// The toolkit's version picks the PTX level and the libdevice file.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -S %s --target=x86_64-linux-gnu --cuda-device-only --cuda-gpu-arch=sm_50

// RUN: %{cc} --cuda-path=%{sysroot:cuda-toolkit-10.2} 2>&1 | check-jobs %s --prefix=V10
// V10: -cc1
// V10-HAS: -target-feature +ptx65
// V10-HAS: -target-sdk-version=10.2
// V10-HAS: -mlink-builtin-bitcode */nvvm/libdevice/libdevice.10.bc

// RUN: %{cc} --cuda-path=%{sysroot:cuda-toolkit-11.8} 2>&1 | check-jobs %s --prefix=V11
// V11: -cc1
// V11-HAS: -target-feature +ptx78
// V11-HAS: -target-sdk-version=11.8

// RUN: %{cc} --cuda-path=%{sysroot:cuda-toolkit-8.0} 2>&1 | check-jobs %s --prefix=V8
// V8: -cc1
// V8-HAS: -mlink-builtin-bitcode */nvvm/libdevice/libdevice.compute_*.10.bc
