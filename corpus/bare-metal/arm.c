// Without a system, only the sysroot is searched and the link is static.
// REQUIRES: clang>=14

// RUN: %clang -### %s --target=armv7m-none-eabi --sysroot=%{sysroot:empty} --rtlib=compiler-rt 2>&1 \
// RUN:   | check-jobs %s --prefix=BARE
// BARE: -cc1 -nostdsysteminc
// BARE-HAS: -internal-isystem */empty/include
// BARE-HAS: -mrelocation-model static
// BARE: -Bstatic
// BARE-HAS: -L*/empty/lib
// BARE-HAS: -lc
