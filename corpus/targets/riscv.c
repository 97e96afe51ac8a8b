// The ISA string gives the features and the default ABI.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=riscv64-linux-gnu -march=rv64gc 2>&1 | check-jobs %s --prefix=LINUX
// LINUX: -cc1
// LINUX-HAS: -target-feature +d
// LINUX-HAS: -target-feature +c
// LINUX-HAS: -target-feature +relax
// LINUX-HAS: -target-abi lp64d

// RUN: %{cc} --target=riscv32-unknown-elf -march=rv32imac -mno-relax 2>&1 | check-jobs %s --prefix=SMALL
// SMALL: -cc1
// SMALL-HAS: -target-feature +m
// SMALL-HAS: -target-feature -relax
// SMALL-HAS: -target-abi ilp32
// SMALL-LACKS: +d
