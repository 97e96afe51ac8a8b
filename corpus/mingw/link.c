// Programs, DLLs and subsystems on MinGW.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:mingw} --rtlib=libgcc --unwindlib=libgcc

// RUN: %{cc} --target=x86_64-w64-mingw32 -o program 2>&1 | check-jobs %s --prefix=PROGRAM
// PROGRAM: -m i386pep
// PROGRAM-HAS: -o program.exe */x86_64-w64-mingw32/lib/crt2.o */13.2.0/crtbegin.o
// PROGRAM-HAS: -lmingw32 -lgcc -lgcc_eh -lmoldname -lmingwex -lmsvcrt

// RUN: %{cc} --target=i686-w64-mingw32 -shared 2>&1 | check-jobs %s --prefix=DLL
// DLL: -m i386pe
// DLL-HAS: -e _DllMainCRTStartup@12
// DLL-HAS: */dllcrt2.o

// RUN: %{cc} --target=x86_64-w64-mingw32 -mwindows -municode 2>&1 | check-jobs %s --prefix=WINDOWED
// WINDOWED: -m i386pep
// WINDOWED-HAS: --subsystem windows
// WINDOWED-HAS: */crt2u.o
// WINDOWED-HAS: -lgdi32
