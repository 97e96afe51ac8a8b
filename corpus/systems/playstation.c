// The consoles have an SDK to find, their own linker scripts, and fewer checkers.
// REQUIRES: clang>=20

// DEFINE: %{ps5} = %clang -### %s --target=x86_64-sie-ps5 --sysroot=%{sysroot:empty} -Winvalid-or-nonexistent-directory

// RUN: %{ps5} -static 2>&1 | FileCheck %s --check-prefix=STATIC
// STATIC: warning: unable to find PS5 system libraries directory
// STATIC: "--default-script" "static.script"

// RUN: %{ps5} --analyze -c 2>&1 | FileCheck %s --check-prefix=ANALYZE --implicit-check-not='system libraries'
// ANALYZE: "-analyzer-disable-checker=unix.API" "-analyzer-disable-checker=unix.Vfork"
