// The three BSDs differ in their dynamic linker, their start files and what they harden.

// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:bsd}

// RUN: %{cc} --target=x86_64-unknown-freebsd14 2>&1 | FileCheck %s --check-prefix=FREE
// FREE-NOT: "-pic-is-pie"
// FREE: "-dynamic-linker" "/libexec/ld-elf.so.1"{{.*}}/usr/lib/crt1.o"

// RUN: %{cc} --target=x86_64-unknown-netbsd10 2>&1 | FileCheck %s --check-prefix=NET
// NET: "-dynamic-linker" "/libexec/ld.elf_so"{{.*}}/usr/lib/crt0.o"

// RUN: %{cc} --target=x86_64-unknown-openbsd7.5 2>&1 | FileCheck %s --check-prefix=OPEN
// OPEN: "-pic-is-pie"{{.*}}"-stack-protector" "2"
// OPEN: "-e" "__start"{{.*}}"/usr/libexec/ld.so"{{.*}}"-lcompiler_rt" "-lc" "-lcompiler_rt"
