// The newest GCC that has its start files is selected, unless one is named.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### -v %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-versions}

// RUN: %{cc} 2>&1 | FileCheck %s --check-prefix=NEWEST
// NEWEST: Selected GCC installation: {{.*}}/gcc/x86_64-linux-gnu/13.2.0{{$}}
// NEWEST: "-L{{[^"]*}}/gcc/x86_64-linux-gnu/13.2.0"

// RUN: %{cc} --gcc-install-dir=%{sysroot:gcc-versions}/usr/lib/gcc/x86_64-linux-gnu/9 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NAMED
// NAMED: Selected GCC installation: {{.*}}/gcc/x86_64-linux-gnu/9{{$}}
