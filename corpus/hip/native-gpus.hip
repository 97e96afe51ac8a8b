// `native` stands for the GPUs that a program lists.
// REQUIRES: clang>=22
// RUN: split-file %s . && chmod +x two none
// DEFINE: %{cc} = %clang -### -c -nogpuinc -nogpulib

// RUN: %{cc} %s --target=x86_64-linux-gnu --offload-arch=native --offload-arch-tool=./two 2>&1 | check-jobs %s
// JOB: -cc1 -fcuda-is-device gfx906
// JOB: -cc1 -fcuda-is-device gfx90a

// RUN: %{cc} -x c %s --target=amdgcn-amd-amdhsa -mcpu=native --offload-arch-tool=./two 2>&1 | FileCheck %s --check-prefix=FIRST
// FIRST: warning: multiple amdgcn architectures are detected: gfx906, gfx90a; only the first one is used for '-mcpu'
// FIRST: "-target-cpu" "gfx906"

// RUN: not %{cc} %s --target=x86_64-linux-gnu --offload-arch=native --offload-arch-tool=./none 2>&1 | FileCheck %s
// CHECK: error: cannot determine hip architecture: No GPU detected in the system

//--- two
#!/bin/sh
printf 'gfx906\ngfx90a\n'
//--- none
#!/bin/sh
