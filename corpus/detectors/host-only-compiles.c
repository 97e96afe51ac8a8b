// Toolkits that are installed leave no mark on a compile or a link that uses neither.

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:workstation}

// RUN: %{cc} --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=UNMARKED
// RUN: %{cc} --target=x86_64-linux-gnu --driver-mode=g++ -Wno-deprecated 2>&1 | check-jobs %s --prefix=UNMARKED
// RUN: %{cc} --target=x86_64-w64-windows-gnu 2>&1 | check-jobs %s --prefix=UNMARKED
// UNMARKED: -o
// UNMARKED-LACKS: */workstation/usr/local/cuda*
// UNMARKED-LACKS: */workstation/opt/rocm*
// UNMARKED-LACKS: -aux-triple

// RUN: %{cc} --target=x86_64-linux-gnu 2>&1 | FileCheck %s --check-prefix=QUIET
// QUIET: Target:
// QUIET-NOT: Found {{CUDA|HIP}} installation
// QUIET: "-cc1"
