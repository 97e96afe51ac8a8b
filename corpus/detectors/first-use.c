// Whatever uses a detector runs it, and so meets the bad value that a host-only compile does not.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### --target=x86_64-linux-gnu --sysroot=%{sysroot:empty} --hip-version=x.y

// RUN: not %{cc} -v -c %s 2>&1 | FileCheck %s --check-prefix=USED
// RUN: not %{cc} -nogpuinc -nogpulib --offload-arch=gfx906 -c -x hip %s 2>&1 | FileCheck %s --check-prefix=USED
// USED: error: invalid value 'x.y' in '--hip-version=x.y'
