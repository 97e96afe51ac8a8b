// The default processor and ABI of PowerPC, SystemZ, LoongArch and SPARC, and how a flag changes them.

// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=powerpc64le-linux-gnu -mcpu=power9 -mno-vsx 2>&1 | check-jobs %s --prefix=POWER
// POWER: -cc1
// POWER-HAS: -target-cpu pwr9
// POWER-HAS: -target-feature -vsx
// POWER-HAS: -target-abi elfv2

// RUN: %{cc} --target=s390x-linux-gnu -march=z15 -mbackchain 2>&1 | check-jobs %s --prefix=Z
// Z: -cc1
// Z-HAS: -target-cpu z15
// Z-HAS: -mbackchain

// RUN: %{cc} --target=loongarch64-linux-gnu -msoft-float 2>&1 | check-jobs %s --prefix=LOONG
// LOONG: -cc1
// LOONG-HAS: -target-abi lp64s

// RUN: %{cc} --target=sparc64-linux-gnu -mcpu=niagara4 2>&1 | check-jobs %s --prefix=SPARC
// SPARC: -cc1
// SPARC-HAS: -target-cpu niagara4
