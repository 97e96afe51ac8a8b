// As for CUDA, the device job takes Microsoft's dialect from an MSVC host only.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --rocm-path=%{sysroot:rocm-toolkit} --offload-arch=gfx1030

// RUN: %{cc} --target=x86_64-pc-windows-msvc 2>&1 | check-jobs %s --prefix=MSVC
// MSVC: -cc1 -fcuda-is-device
// MSVC-HAS: -triple amdgcn-amd-amdhsa
// MSVC-HAS: -aux-triple x86_64-pc-windows-msvc*
// MSVC-HAS: -fms-extensions
// MSVC-HAS: -fms-compatibility

// RUN: %{cc} --target=x86_64-w64-windows-gnu 2>&1 | check-jobs %s --prefix=MINGW
// MINGW: -cc1 -fcuda-is-device
// MINGW-HAS: -aux-triple x86_64-w64-windows-gnu
// MINGW-LACKS: -fms-compatibility
