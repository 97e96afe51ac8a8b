// Each GPU is compiled and linked alone; the bundler gathers them, and the host job embeds the result.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --rocm-path=%{sysroot:rocm-toolkit} \
// DEFINE:   --no-offload-new-driver

// RUN: %{cc} --offload-arch=gfx906 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: "-cc1" "-triple" "amdgcn-amd-amdhsa" "-aux-triple" "x86_64-unknown-linux-gnu"
// ORDER-SAME: "-target-cpu" "gfx906"
// ORDER-SAME: "-o" "[[OBJECT:[^"]+]]"
// ORDER-NEXT: lld" "-flavor" "gnu"
// ORDER-SAME: "[[OBJECT]]"
// ORDER-NEXT: clang-offload-bundler" "-type=o"
// ORDER-SAME: amdgcn-amd-amdhsa--gfx906"
// ORDER-SAME: "-output=[[BUNDLE:[^"]+]]"
// ORDER-NEXT: "-cc1" "-triple" "x86_64-unknown-linux-gnu"
// ORDER-SAME: "-fcuda-include-gpubinary" "[[BUNDLE]]"

// RUN: %{cc} --offload-arch=gfx906 --offload-arch=gfx1030 2>&1 | check-jobs %s --prefix=TWO
// TWO-COUNT-2: -cc1 -fcuda-is-device
// TWO-COUNT-1: clang-offload-bundler
