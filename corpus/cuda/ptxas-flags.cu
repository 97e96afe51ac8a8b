// ptxas follows the optimization level, and takes its own flags through -Xcuda-ptxas.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu --cuda-path=%{sysroot:cuda-toolkit-11.8} \
// DEFINE:   --cuda-gpu-arch=sm_70

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=PLAIN
// PLAIN: ptxas -O0
// PLAIN-LACKS: -c

// RUN: %{cc} -O3 -Xcuda-ptxas -maxrregcount=32 2>&1 | check-jobs %s --prefix=FAST
// FAST: ptxas -O3 -maxrregcount=32

// RUN: %{cc} -fgpu-rdc 2>&1 | check-jobs %s --prefix=RELOCATABLE
// RELOCATABLE: ptxas -c
