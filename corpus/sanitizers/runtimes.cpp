// Each sanitizer has a runtime, with a second part for C++.

// DEFINE: %{cc} = %clangxx -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -fsanitize=thread 2>&1 | check-jobs %s --prefix=RUNTIME -DKIND=thread -DNAME=tsan
// RUN: %{cc} -fsanitize=memory 2>&1 | check-jobs %s --prefix=RUNTIME -DKIND=memory -DNAME=msan
// RUNTIME: -cc1 -fsanitize=[[KIND]]
// RUNTIME: -m elf_x86_64 */libclang_rt.[[NAME]]*.a */libclang_rt.[[NAME]]_cxx*.a
