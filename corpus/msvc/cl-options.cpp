// cl's options become cc1's.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang_cl -### /c --target=x86_64-pc-windows-msvc

// RUN: %{cc} -- %s 2>&1 | check-jobs %s --prefix=DEFAULT
// DEFAULT: -cc1
// DEFAULT-HAS: -o cl-options.obj
// DEFAULT-HAS: -stack-protector 2
// DEFAULT-LACKS: -fexceptions

// RUN: %{cc} /O2 /EHsc /std:c++17 /DNAME=1 /Foout.obj /W4 /WX /GS- -- %s 2>&1 | check-jobs %s --prefix=BUILD
// BUILD: -cc1
// BUILD-HAS: -ffunction-sections
// BUILD-HAS: -fcxx-exceptions -fexceptions
// BUILD-HAS: -std=c++17
// BUILD-HAS: -D NAME=1
// BUILD-HAS: -o out.obj
// BUILD-HAS: -WCL4
// BUILD-HAS: -Werror
// BUILD-LACKS: -stack-protector

// RUN: %{cc} /Z7 /GR- /arch:AVX2 -- %s 2>&1 | check-jobs %s --prefix=DEBUG
// DEBUG: -cc1
// DEBUG-HAS: -gcodeview
// DEBUG-HAS: -fno-rtti-data
// DEBUG-HAS: -target-cpu haswell
