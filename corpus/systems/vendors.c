// The systems whose linkers take options of their own.

// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:empty}

// RUN: %{cc} --target=powerpc64-ibm-aix 2>&1 | FileCheck %s --check-prefix=AIX
// AIX: "-b64" "-bpT:0x100000000" "-bpD:0x110000000" "crt0_64.o"

// RUN: %{cc} --target=sparcv9-sun-solaris2.11 2>&1 | FileCheck %s --check-prefix=SOLARIS
// SOLARIS: "-e" "_start"{{.*}}"values-Xa.o" "values-xpg6.o"

// RUN: %{cc} --target=x86_64-sie-ps5 2>&1 | FileCheck %s --check-prefix=PS5
// PS5: "-debugger-tuning=sce"
// PS5: prospero-lld"
