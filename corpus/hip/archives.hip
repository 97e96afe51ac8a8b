// A link of relocatable device code takes each GPU's part out of the archives that it names.
// REQUIRES: clang>=21

// RUN: echo '!<arch>' > libkernels.a
// RUN: echo 'not an archive' > libtext.a
// RUN: %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:empty} -nogpuinc -nogpulib -fgpu-rdc --no-offload-new-driver \
// RUN:   --offload-arch=gfx906 -L. -lkernels -ltext 2>&1 | check-jobs %s
// JOB-COUNT-1: clang-offload-bundler -type=a
// JOB-HAS: -input=./libkernels.a -targets=hip-amdgcn-amd-amdhsa-unknown-gfx906
// JOB: *lld *libbc-kernels-amdgcn-gfx906*
