// Each architecture, C library and float ABI has its own loader.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:empty}
// JOB: -dynamic-linker [[LOADER]]

// RUN: %{cc} --target=armv7-linux-musleabihf 2>&1 | check-jobs %s -DLOADER=/lib/ld-musl-armhf.so.1
// RUN: %{cc} --target=armv7-linux-musleabi 2>&1 | check-jobs %s -DLOADER=/lib/ld-musl-arm.so.1
// RUN: %{cc} --target=armebv7-linux-musleabihf 2>&1 | check-jobs %s -DLOADER=/lib/ld-musl-armebhf.so.1
// RUN: %{cc} --target=i686-linux-musl 2>&1 | check-jobs %s -DLOADER=/lib/ld-musl-i386.so.1
// RUN: %{cc} --target=x86_64-linux-gnux32 2>&1 | check-jobs %s -DLOADER=/libx32/ld-linux-x32.so.2
// RUN: %{cc} --target=aarch64_be-linux-gnu 2>&1 | check-jobs %s -DLOADER=/lib/ld-linux-aarch64_be.so.1
// RUN: %{cc} --target=powerpc64le-linux-gnu 2>&1 | check-jobs %s -DLOADER=/lib64/ld64.so.2
// RUN: %{cc} --target=s390x-linux-gnu 2>&1 | check-jobs %s -DLOADER=/lib/ld64.so.1
// RUN: %{cc} --target=i686-linux-android21 2>&1 | check-jobs %s -DLOADER=/system/bin/linker
