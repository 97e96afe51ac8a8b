// The device job links the bitcode that fits its GPU and its floating-point flags.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -S %s --target=x86_64-linux-gnu --cuda-device-only --sysroot=%{sysroot:rocm}

// RUN: %{cc} --offload-arch=gfx906 2>&1 | check-jobs %s --prefix=WIDE
// WIDE: -cc1
// WIDE-HAS: -mlink-builtin-bitcode */opt/rocm/amdgcn/bitcode/ocml.bc
// WIDE-HAS: -mlink-builtin-bitcode */ockl.bc
// WIDE-HAS: -mlink-builtin-bitcode */oclc_isa_version_906.bc
// WIDE-HAS: -mlink-builtin-bitcode */oclc_wavefrontsize64_on.bc
// WIDE-HAS: -mlink-builtin-bitcode */oclc_finite_only_off.bc

// RUN: %{cc} --offload-arch=gfx1030 2>&1 | check-jobs %s --prefix=NARROW
// NARROW: -cc1
// NARROW-HAS: -mlink-builtin-bitcode */oclc_isa_version_1030.bc
// NARROW-HAS: -mlink-builtin-bitcode */oclc_wavefrontsize64_off.bc

// RUN: %{cc} --offload-arch=gfx906 -ffinite-math-only 2>&1 | check-jobs %s --prefix=FINITE
// FINITE: -cc1
// FINITE-HAS: -mlink-builtin-bitcode */oclc_finite_only_on.bc

// RUN: %{cc} --offload-arch=gfx906 -nogpulib 2>&1 | check-jobs %s --prefix=BARE
// BARE: -cc1
// BARE-LACKS: -mlink-builtin-bitcode
