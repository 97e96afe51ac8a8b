// On an MSVC host the toolkit is under Program Files, and the device job speaks the host's dialect.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### -v -c %s --sysroot=%{sysroot:cuda-windows} --cuda-path-ignore-env \
// DEFINE:   --cuda-gpu-arch=sm_50

// RUN: %{cc} --target=x86_64-pc-windows-msvc 2>&1 | FileCheck %s --check-prefix=FOUND
// FOUND: Found CUDA installation: {{.*}}/cuda-windows/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v8.0

// RUN: %{cc} --target=x86_64-pc-windows-msvc 2>&1 | check-jobs %s --prefix=X64
// X64: -cc1 -fcuda-is-device
// X64-HAS: -triple nvptx64-nvidia-cuda
// X64-HAS: -aux-triple x86_64-pc-windows-msvc*
// X64-HAS: -fms-extensions
// X64-HAS: -fms-compatibility
// X64-HAS: -fms-compatibility-version=*

// RUN: %{cc} --target=i386-pc-windows-msvc 2>&1 | check-jobs %s --prefix=X86
// X86: -cc1 -fcuda-is-device
// X86-HAS: -triple nvptx-nvidia-cuda
// X86-HAS: -aux-triple i386-pc-windows-msvc*
// X86-HAS: -fms-extensions
// X86-HAS: -fms-compatibility
