// Libraries and linker flags keep their order, and the user's directories are searched before the system's.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}

// RUN: %{cc} -lfirst -Wl,--whole-archive,-lsecond -Xlinker --no-whole-archive -lthird 2>&1 \
// RUN:   | check-jobs %s --prefix=ORDER
// ORDER: -m elf_x86_64
// ORDER-HAS: -lfirst --whole-archive -lsecond --no-whole-archive -lthird

// RUN: %{cc} -Lmine 2>&1 | check-jobs %s --prefix=FOLDERS
// FOLDERS: -m elf_x86_64
// FOLDERS-HAS: -Lmine -L*

// RUN: %{cc} -rdynamic -s -pthread -T script.ld -u entry 2>&1 | check-jobs %s --prefix=FLAGS
// FLAGS: -m elf_x86_64
// FLAGS-HAS: -export-dynamic
// FLAGS-HAS: -s
// FLAGS-HAS: -lpthread
// FLAGS-HAS: -T script.ld
// FLAGS-HAS: -u entry
