// Visibility, thread-local storage and calls through the PLT.
// REQUIRES: clang>=16

// RUN: %clang -### -c %s --target=x86_64-linux-gnu -fvisibility=default -fvisibility=hidden \
// RUN:   -fvisibility-inlines-hidden -ftls-model=initial-exec -fno-plt 2>&1 | check-jobs %s --prefix=SYMBOLS
// SYMBOLS: -cc1
// SYMBOLS-HAS: -fvisibility=hidden
// SYMBOLS-HAS: -fvisibility-inlines-hidden
// SYMBOLS-HAS: -ftls-model=initial-exec
// SYMBOLS-HAS: -fno-plt
// SYMBOLS-LACKS: -fvisibility=default
