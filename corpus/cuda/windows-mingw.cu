// A MinGW host has the Windows layout of the toolkit, but not Microsoft's dialect.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### -v -c %s --target=x86_64-w64-windows-gnu --sysroot=%{sysroot:cuda-windows} \
// DEFINE:   --cuda-path-ignore-env --cuda-gpu-arch=sm_50

// RUN: %{cc} 2>&1 | FileCheck %s --check-prefix=FOUND
// FOUND: Found CUDA installation: {{.*}}/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v8.0

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=DEVICE
// DEVICE: -cc1 -fcuda-is-device
// DEVICE-HAS: -aux-triple x86_64-w64-windows-gnu
// DEVICE-LACKS: -fms-extensions
// DEVICE-LACKS: -fms-compatibility
