// -m32, -m64 and -mx32 move the triple within its family, and the last one wins.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=x86_64-linux-gnu -m32 2>&1 | check-jobs %s --prefix=TRIPLE -DT=i386-unknown-linux-gnu
// RUN: %{cc} --target=i686-linux-gnu -m64 2>&1 | check-jobs %s --prefix=TRIPLE -DT=x86_64-unknown-linux-gnu
// RUN: %{cc} --target=x86_64-linux-gnu -mx32 2>&1 | check-jobs %s --prefix=TRIPLE -DT=x86_64-unknown-linux-gnux32
// RUN: %{cc} --target=x86_64-linux-gnu -m32 -m64 2>&1 | check-jobs %s --prefix=TRIPLE -DT=x86_64-unknown-linux-gnu
// RUN: %{cc} --target=powerpc-linux-gnu -m64 2>&1 | check-jobs %s --prefix=TRIPLE -DT=powerpc64-unknown-linux-gnu
// RUN: %{cc} --target=aarch64-linux-gnu -mbig-endian 2>&1 \
// RUN:   | check-jobs %s --prefix=TRIPLE -DT=aarch64_be-unknown-linux-gnu
// TRIPLE: -cc1
// TRIPLE-HAS: -triple [[T]]
