// The API level in the triple picks the NDK's libraries.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### %s --sysroot=%{sysroot:android}

// RUN: %{cc} --target=aarch64-linux-android30 2>&1 | check-jobs %s --prefix=NEW
// NEW: -cc1 */usr/include/aarch64-linux-android
// NEW: -m aarch64linux -pie
// NEW-HAS: -dynamic-linker /system/bin/linker64
// NEW-HAS: */aarch64-linux-android/30/crtbegin_dynamic.o

// RUN: %{cc} --target=armv7a-linux-androideabi21 -shared 2>&1 | check-jobs %s --prefix=OLD
// OLD: -m armelf_linux_eabi
// OLD-HAS: */arm-linux-androideabi/21/crtbegin_so.o
