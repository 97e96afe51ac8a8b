// -Xclang, -mllvm and -Wp hand their values to cc1 unread.

// RUN: %clang -### -c %s --target=x86_64-linux-gnu -Xclang -first -Xclang -second -mllvm -third -Wp,-fourth,-fifth \
// RUN:   2>&1 | check-jobs %s --prefix=THROUGH
// THROUGH: -cc1
// THROUGH-HAS: -first -second
// THROUGH-HAS: -mllvm -third
// THROUGH-HAS: -fourth -fifth
