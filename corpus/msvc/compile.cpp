// An MSVC target turns on Microsoft's dialect and CodeView.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-pc-windows-msvc

// RUN: %{cc} -fms-compatibility-version=19.38 2>&1 | check-jobs %s --prefix=DIALECT
// DIALECT: -cc1
// DIALECT-HAS: -triple x86_64-pc-windows-msvc19.38.0
// DIALECT-HAS: -fms-extensions
// DIALECT-HAS: -fms-compatibility
// DIALECT-HAS: -fno-use-cxa-atexit

// RUN: %{cc} -g 2>&1 | check-jobs %s --prefix=DEBUG
// DEBUG: -cc1
// DEBUG-HAS: -gcodeview
// DEBUG-LACKS: -dwarf-version=*
