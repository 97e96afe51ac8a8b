// The group is expanded into its checks, which can be removed or made to trap.

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64} -fsanitize=undefined

// RUN: %{cc} 2>&1 | check-jobs %s --prefix=GROUP
// GROUP: -cc1 -fsanitize=alignment,*,null,*,signed-integer-overflow,* -fsanitize-recover=*
// GROUP: -m elf_x86_64 */libclang_rt.ubsan_standalone*.a

// RUN: %{cc} -fno-sanitize=null 2>&1 | check-jobs %s --prefix=FEWER
// FEWER: -cc1
// FEWER-HAS: -fsanitize=alignment,*
// FEWER-LACKS: -fsanitize=*,null,*

// RUN: %{cc} -fsanitize-trap=undefined 2>&1 | check-jobs %s --prefix=TRAP
// TRAP: -cc1 -fsanitize-trap=alignment,*
// TRAP-NONE: */libclang_rt.ubsan*
