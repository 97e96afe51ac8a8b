// /winsysroot gives the newest Visual C++ and SDK under it, for the target's architecture.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang_cl -### /winsysroot %{sysroot:msvc}

// RUN: %{cc} --target=x86_64-pc-windows-msvc -- %s 2>&1 | check-jobs %s --prefix=X64
// X64: -cc1
// X64-HAS: -internal-isystem */VC/Tools/MSVC/14.38.33130/include
// X64-HAS: -internal-isystem "*/Windows Kits/10/Include/10.0.22621.0/ucrt"
// X64: -nologo
// X64-HAS: -libpath:*/14.38.33130/lib/x64
// X64-HAS: -libpath:*/10.0.22621.0/um/x64

// RUN: %{cc} --target=aarch64-pc-windows-msvc -- %s 2>&1 | check-jobs %s --prefix=ARM64
// ARM64: -nologo -libpath:*/14.38.33130/lib/arm64
