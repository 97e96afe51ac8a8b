// A C program is linked between the start files of the C library and of GCC, in this order.
// REQUIRES: clang>=4

// RUN: %clang -### %s -o program --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} -pie --rtlib=libgcc \
// RUN:   --unwindlib=libgcc 2>&1 | FileCheck %s --check-prefix=LINK
// LINK: "-cc1" {{.*}} "-o" "[[OBJECT:[^"]+]]"
// LINK-NEXT: "--eh-frame-hdr" "-m" "elf_x86_64"
// LINK-SAME: "-dynamic-linker" "/lib64/ld-linux-x86-64.so.2"
// LINK-SAME: "-o" "program"
// LINK-SAME: /Scrt1.o" "{{[^"]*}}/crti.o" "{{[^"]*}}/gcc/x86_64-linux-gnu/12/crtbeginS.o"
// LINK-SAME: "[[OBJECT]]" "-lgcc" "--as-needed" "-lgcc_s" "--no-as-needed" "-lc"
// LINK-SAME: /crtendS.o" "{{[^"]*}}/crtn.o"
