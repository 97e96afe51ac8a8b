// multilib.yaml picks layers of libraries by the normalized command line.
// REQUIRES: clang>=20

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:arm-multilib}

// A mapping lets Armv7-M use the libraries of Armv6-M. A later layer is searched first.
// RUN: %{cc} --target=armv7m-none-eabi -fno-exceptions 2>&1 | check-jobs %s --prefix=LAYERS
// LAYERS: -cc1
// LAYERS-HAS: -internal-isystem */no-exceptions/include -internal-isystem */v6m/include
// LAYERS-LACKS: -D SEMIHOSTED
// LAYERS: -Bstatic
// LAYERS-HAS: */v6m/lib/crt0.o

// RUN: %{cc} --target=armv7em-none-eabihf -fmultilib-flag=semihosted 2>&1 | check-jobs %s --prefix=CUSTOM
// CUSTOM: -cc1
// CUSTOM-HAS: -D SEMIHOSTED
// CUSTOM-HAS: -internal-isystem */v7em-hard/include

// RUN: not %{cc} --target=armv6m-none-eabi -fmultilib-flag=semihost 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: unsupported option '-fmultilib-flag=semihost'; did you mean '-fmultilib-flag=semihosted'?

// RUN: not %{cc} --target=armv6m-none-eabi -mbig-endian 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: warning: no multilib found matching flags: --target=thumbebv6m
// ERROR: error: multilib configuration error: these libraries are little-endian
