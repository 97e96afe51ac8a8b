// On Android a library and a program end with different files.
// REQUIRES: clang>=16

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:android} --target=aarch64-linux-android30
// JOB: -m aarch64linux *[[END]]

// RUN: %{cc} -shared 2>&1 | check-jobs %s -DEND=crtend_so.o
// RUN: %{cc} 2>&1 | check-jobs %s -DEND=crtend_android.o
