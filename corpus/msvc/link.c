// The GCC-style driver writes link.exe's flags.
// REQUIRES: clang>=4

// DEFINE: %{cc} = %clang -### %s --target=x86_64-pc-windows-msvc

// RUN: %{cc} -o program.exe -Lfolder -lextra 2>&1 | check-jobs %s --prefix=PROGRAM
// PROGRAM: -out:program.exe
// PROGRAM-HAS: -defaultlib:libcmt
// PROGRAM-HAS: -libpath:folder
// PROGRAM-HAS: extra.lib

// RUN: %{cc} -shared -o library.dll 2>&1 | check-jobs %s --prefix=DLL
// DLL: -out:library.dll
// DLL-HAS: -dll
// DLL-HAS: -implib:library.lib
