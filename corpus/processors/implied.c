// What a processor's name or a flag brings with it, or takes away.
// REQUIRES: clang>=19

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=powerpcspe-linux-gnu 2>&1 | check-jobs %s --prefix=SPE
// SPE: -cc1
// SPE-HAS: -target-feature +spe

// RUN: %{cc} --target=mips-linux-gnu -mno-abicalls -mno-gpopt 2>&1 | check-jobs %s --prefix=NO-GP
// NO-GP: -cc1
// NO-GP-LACKS: -mgpopt

// RUN: %{cc} --target=thumbv7em-unknown-unknown 2>&1 | check-jobs %s --prefix=SOFT
// SOFT: -cc1
// SOFT-HAS: -mfloat-abi soft

// RUN: %clang -### %s --target=amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -flto -O3 2>&1 | check-jobs %s --prefix=LTO
// LTO: ld.lld -plugin-opt=mcpu=gfx906 -plugin-opt=O3

// RUN: %{cc} --target=arm-linux-gnueabihf -march=armv8.4-a+fp16+fp16fml 2>&1 | FileCheck %s --check-prefix=HALF
// HALF: "+fp16fml" "-target-feature" "+fullfp16"
