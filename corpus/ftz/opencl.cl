// gfx803 is slow with denormals, so OpenCL flushes there by default. Later GPUs flush on request.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=amdgcn-amd-amdhsa -nogpulib

// RUN: %{cc} -mcpu=gfx803 2>&1 | check-jobs %s --prefix=ON
// RUN: %{cc} -mcpu=gfx906 -cl-denorms-are-zero 2>&1 | check-jobs %s --prefix=ON
// ON: -cc1
// ON-HAS: -fdenormal-fp-math-f32=preserve-sign,preserve-sign

// RUN: %{cc} -mcpu=gfx906 2>&1 | check-jobs %s --prefix=OFF
// OFF: -cc1
// OFF-LACKS: -fdenormal-fp-math*
