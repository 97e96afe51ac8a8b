// /MT and /MD choose the C runtime through macros and dependent libraries.

// DEFINE: %{cc} = %clang_cl -### /c --target=x86_64-pc-windows-msvc

// RUN: %{cc} -- %s 2>&1 | check-jobs %s --prefix=STATIC
// RUN: %{cc} /MD /MT -- %s 2>&1 | check-jobs %s --prefix=STATIC
// STATIC: -cc1
// STATIC-HAS: -D_MT
// STATIC-HAS: --dependent-lib=libcmt
// STATIC-LACKS: -D_DLL

// RUN: %{cc} /MD -- %s 2>&1 | check-jobs %s --prefix=DYNAMIC
// DYNAMIC: -cc1
// DYNAMIC-HAS: -D_DLL
// DYNAMIC-HAS: --dependent-lib=msvcrt

// RUN: %{cc} /MDd -- %s 2>&1 | check-jobs %s --prefix=DEBUG
// DEBUG: -cc1
// DEBUG-HAS: -D_DEBUG
// DEBUG-HAS: --dependent-lib=msvcrtd
