// Missing parts are filled in, and old names for Windows are replaced.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=TRIPLE -DT=x86_64-unknown-linux-gnu
// RUN: %{cc} --target=aarch64-linux 2>&1 | check-jobs %s --prefix=TRIPLE -DT=aarch64-unknown-linux
// RUN: %{cc} --target=x86_64-w64-mingw32 2>&1 | check-jobs %s --prefix=TRIPLE -DT=x86_64-w64-windows-gnu
// RUN: %{cc} --target=i686-pc-cygwin 2>&1 | check-jobs %s --prefix=TRIPLE -DT=i686-pc-windows-cygnus
// RUN: %{cc} --target=i686-pc-win32 2>&1 | check-jobs %s --prefix=TRIPLE -DT=i686-pc-windows-msvc*
// RUN: %{cc} --target=wasm32 2>&1 | check-jobs %s --prefix=TRIPLE -DT=wasm32*
// TRIPLE: -cc1
// TRIPLE-HAS: -triple [[T]]
