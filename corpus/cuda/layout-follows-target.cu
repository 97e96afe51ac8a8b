// Where the toolkit is looked for depends on the target, and not on the host that runs the driver.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### -v -fsyntax-only %s --cuda-host-only -nocudainc --cuda-path-ignore-env

// RUN: %{cc} --target=x86_64-linux-gnu --sysroot=%{sysroot:cuda-both-layouts} 2>&1 | FileCheck %s --check-prefix=LINUX
// LINUX: Found CUDA installation: {{.*}}/cuda-both-layouts/usr/local/cuda, version

// RUN: %{cc} --target=x86_64-pc-windows-msvc --sysroot=%{sysroot:cuda-both-layouts} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WINDOWS
// WINDOWS: Found CUDA installation: {{.*}}/cuda-both-layouts/Program Files/

// RUN: %{cc} --target=x86_64-linux-gnu --sysroot=%{sysroot:cuda-windows} 2>&1 | FileCheck %s --check-prefix=NEITHER
// RUN: %{cc} --target=x86_64-pc-windows-msvc --sysroot=%{sysroot:cuda-linux} 2>&1 | FileCheck %s --check-prefix=NEITHER
// NEITHER: Target:
// NEITHER-NOT: Found CUDA installation
// NEITHER: "-cc1"
