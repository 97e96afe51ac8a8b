// The C++ library's headers come before the C library's, and each group can be left out.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clangxx -### -c %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} -stdlib=libstdc++

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=ALL
// ALL: -cc1
// ALL-HAS: -internal-isystem */12/../../../../include/c++/12 -internal-isystem */include/x86_64-linux-gnu/c++/12
// ALL-HAS: -internal-isystem */gcc-x86_64/usr/local/include
// ALL-HAS: -internal-externc-isystem */gcc-x86_64/usr/include

// RUN: %{cc} -nostdinc++ 2>&1 | check-jobs %s --prefix=PLAIN
// PLAIN: -cc1
// PLAIN-HAS: */gcc-x86_64/usr/include
// PLAIN-LACKS: */c++/12

// RUN: %{cc} -nostdinc 2>&1 | check-jobs %s --prefix=BARE
// BARE: -cc1
// BARE-HAS: -nostdsysteminc -nobuiltininc
// BARE-LACKS: -internal-*isystem
