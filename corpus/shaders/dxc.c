// The dxc mode takes its target from a profile, and prints assembly unless a container is named.
// REQUIRES: clang>=22

// RUN: touch %t.hlsl
// RUN: %clang_dxc -### -T cs_6_6 -E run -HV 2021 %t.hlsl 2>&1 | check-jobs %s --prefix=TEXT
// TEXT: -cc1 -S -O3 -std=hlsl2021
// TEXT-HAS: -triple dxilv1.6-unknown-shadermodel6.6-compute
// TEXT-HAS: -hlsl-entry run
// TEXT-HAS: -o -

// RUN: %clang_dxc -### -T ps_6_0 -Vd -Fo out.dxo -Frs root.dxo %t.hlsl 2>&1 | check-jobs %s --prefix=SPLIT
// SPLIT: llvm-objcopy out.dxo --extract-section=RTS0=root.dxo

// RUN: %clang_dxc -### -T vs_6_0 -spirv -fspv-target-env=vulkan1.2 %t.hlsl 2>&1 | check-jobs %s --prefix=VULKAN
// VULKAN: -cc1 spirv1.5-unknown-vulkan1.2-vertex -spirv-ext=all

// RUN: not %clang_dxc -### -T ms_6_4 %t.hlsl 2>&1 | FileCheck %s --check-prefix=TOO-EARLY
// TOO-EARLY: error: invalid profile : ms_6_4

// RUN: %clang_dxc -### -T rootsig_1_1 -E RS -Fo out.dxo %t.hlsl 2>&1 | check-jobs %s --prefix=ROOT
// ROOT: llvm-objcopy out.dxo --only-section=RTS0
