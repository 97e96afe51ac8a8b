// MinGW's headers come from its GCC, and exceptions are SEH on x86-64 and DWARF on x86.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clangxx -### -c %s --sysroot=%{sysroot:mingw} -stdlib=libstdc++

// RUN: %{cc} --target=x86_64-w64-mingw32 2>&1 | check-jobs %s --prefix=X64
// X64: -cc1
// X64-HAS: -internal-isystem */gcc/x86_64-w64-mingw32/13.2.0/include/c++
// X64-HAS: -internal-isystem */mingw/x86_64-w64-mingw32/include
// X64-HAS: -exception-model=seh
// X64-LACKS: -fms-extensions

// RUN: %{cc} --target=i686-w64-mingw32 2>&1 | check-jobs %s --prefix=X86
// X86: -cc1
// X86-HAS: -internal-isystem */mingw/i686-w64-mingw32/include
// X86-HAS: -exception-model=dwarf
