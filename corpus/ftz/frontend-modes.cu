// The frontend writes the mode for float only where it differs from the general one, and the module flag follows it.
// REQUIRES: clang>=16, !clang>=23, nvptx-registered-target

// DEFINE: %{cc} = %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -emit-llvm -o - %s

// RUN: %{cc} -fdenormal-fp-math-f32=preserve-sign | FileCheck %s --check-prefixes=FLOAT,ON
// FLOAT: attributes #0 = { {{[a-z ]*}} "denormal-fp-math-f32"="preserve-sign,preserve-sign"

// RUN: %{cc} -fdenormal-fp-math=preserve-sign | FileCheck %s --check-prefixes=ALL,ON --implicit-check-not=math-f32
// ALL: attributes #0 = {{.*}} "denormal-fp-math"="preserve-sign,preserve-sign"

// RUN: %{cc} -fdenormal-fp-math=preserve-sign -fdenormal-fp-math-f32=ieee | FileCheck %s --check-prefixes=BUT,OFF
// BUT: attributes #0 = {{.*}} "denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee"

// RUN: %{cc} | FileCheck %s --check-prefix=OFF --implicit-check-not=denormal-fp-math

// ON: !{i32 4, !"nvvm-reflect-ftz", i32 1}
// OFF: !{i32 4, !"nvvm-reflect-ftz", i32 0}

// RUN: not %{cc} -fcuda-flush-denormals-to-zero 2>&1 | FileCheck %s --check-prefix=GONE
// GONE: error: unknown argument: '-fcuda-flush-denormals-to-zero'

extern "C" __attribute__((device)) void step() {}
