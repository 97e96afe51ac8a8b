// Hexagon's start files depend on the core and on small data; on Linux they are musl's.
// REQUIRES: clang>=17

// RUN: %clang -### %s --target=hexagon-unknown-elf -mv73 -G0 2>&1 | check-jobs %s --prefix=ELF
// ELF: -mcpu=hexagonv73 -G0
// ELF-HAS: */v73/G0/crt0_standalone.o */v73/G0/crt0.o
// ELF-HAS: --start-group -lstandalone -lc -lgcc --end-group

// RUN: %clang -### %s --target=hexagon-linux-musl --sysroot=%{sysroot:empty} 2>&1 | check-jobs %s --prefix=LINUX
// LINUX: -dynamic-linker=/lib/ld-musl-hexagon.so.1
// LINUX-HAS: */empty/usr/lib/crt1.o
// LINUX-LACKS: -lstandalone

// The external assembler is given the sanitizers' runtimes, as if it were a linker.
// RUN: %clang -### -c %s --target=hexagon -fno-integrated-as -fsanitize-stats 2>&1 | FileCheck %s --check-prefix=STATS
// STATS: "-filetype=obj" "-mcpu=hexagon{{v[0-9]+}}" "-u" "__sanitizer_stats_register" "--whole-archive"
