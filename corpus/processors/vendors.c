// Processors and systems that link in their vendor's own way.
// REQUIRES: clang>=17

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:empty}

// RUN: %{cc} --target=csky-unknown-elf -msim 2>&1 | check-jobs %s --prefix=CSKY
// CSKY: -m cskyelf
// CSKY-HAS: --start-group -lc -lsemi --end-group

// RUN: %{cc} --target=ve-unknown-linux-gnu 2>&1 | check-jobs %s --prefix=VE
// VE: nld -L*/empty/opt/nec/ve/lib
// VE-HAS: -z max-page-size=0x4000000

// RUN: %{cc} --target=xcore 2>&1 | check-jobs %s --prefix=XCORE
// XCORE-COUNT-2: xcc

// RUN: %{cc} --target=arm-linux-ohos -mcpu=cortex-a7 -mfloat-abi=soft 2>&1 | check-jobs %s --prefix=OHOS
// OHOS: -dynamic-linker /lib/ld-musl-arm.so.1
// OHOS-HAS: */arm-linux-ohos/a7_soft/libclang_rt.builtins.a -l:libunwind.a
