// Each GPU gets a compile and a ptxas; fatbinary gathers them, and the host job embeds the result.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --cuda-path=%{sysroot:cuda-toolkit-11.8} \
// DEFINE:   --no-offload-new-driver

// RUN: %{cc} --cuda-gpu-arch=sm_70 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: "-cc1" "-triple" "nvptx64-nvidia-cuda" "-aux-triple" "x86_64-unknown-linux-gnu"
// ORDER-SAME: "-target-cpu" "sm_70"
// ORDER-SAME: "-o" "[[PTX:[^"]+]]"
// ORDER-NEXT: /bin/ptxas" "-m64"
// ORDER-SAME: "--gpu-name" "sm_70" "--output-file" "[[CUBIN:[^"]+]]" "[[PTX]]"
// ORDER-NEXT: /bin/fatbinary"
// ORDER-SAME: "--create" "[[FATBIN:[^"]+]]"
// ORDER-SAME: file=[[CUBIN]]"
// ORDER-NEXT: "-cc1" "-triple" "x86_64-unknown-linux-gnu"
// ORDER-SAME: "-fcuda-include-gpubinary" "[[FATBIN]]"

// RUN: %{cc} --cuda-gpu-arch=sm_70 --cuda-gpu-arch=sm_80 --cuda-gpu-arch=sm_70 2>&1 | check-jobs %s --prefix=TWO
// TWO-COUNT-2: -cc1 -fcuda-is-device
// TWO-COUNT-2: ptxas
// TWO-COUNT-1: fatbinary

// RUN: %{cc} --cuda-gpu-arch=sm_70 --cuda-gpu-arch=sm_80 --no-cuda-gpu-arch=sm_70 2>&1 | check-jobs %s --prefix=DROPPED
// DROPPED-COUNT-1: ptxas
// DROPPED-HAS: --gpu-name sm_80
