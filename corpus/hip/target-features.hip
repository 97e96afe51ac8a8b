// Features after the GPU's name become target features.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -S %s --target=x86_64-linux-gnu --cuda-device-only -nogpuinc -nogpulib

// RUN: %{cc} --offload-arch=gfx90a:xnack+:sramecc- 2>&1 | check-jobs %s --prefix=FEATURES
// FEATURES: -cc1
// FEATURES-HAS: -target-cpu gfx90a
// FEATURES-HAS: -target-feature +xnack
// FEATURES-HAS: -target-feature -sramecc

// RUN: %{cc} --offload-arch=gfx90a 2>&1 | check-jobs %s --prefix=PLAIN
// PLAIN: -cc1
// PLAIN-LACKS: +xnack
// PLAIN-LACKS: -xnack
