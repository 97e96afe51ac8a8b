// Libraries and directories that a system adds for one language, processor or flag.
// REQUIRES: clang>=21

// DEFINE: %{cxx} = %clangxx -### %s --sysroot=%{sysroot:empty}

// RUN: %{cxx} --target=sparc-sun-solaris2.11 2>&1 | FileCheck %s --check-prefix=SPARC
// SPARC: "-z" "ignore" "-latomic" "-z" "record"

// RUN: %{cxx} --target=thumbv7-windows-itanium -stdlib=libc++ 2>&1 | FileCheck %s --check-prefix=ITANIUM
// ITANIUM: "-lc++"

// RUN: %{cxx} --target=arm64-apple-macos14 -fopenmp=libomp 2>&1 | FileCheck %s --check-prefix=OPENMP
// OPENMP: "-lomp"

// RUN: %{cxx} --target=x86_64-pc-solaris2.11 -fuse-ld=gld 2>&1 | FileCheck %s --check-prefix=GNU
// GNU: "--eh-frame-hdr"

// Darwin's headers do not depend on the vendor's being Apple.
// RUN: %{cxx} --target=x86_64-unknown-darwin -c 2>&1 | FileCheck %s --check-prefix=FRAMEWORKS
// FRAMEWORKS: "-internal-iframework" "{{[^"]*}}/System/Library/Frameworks"
