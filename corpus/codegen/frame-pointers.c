// Optimising drops the frame pointer on x86-64, and keeps it outside leaf functions on AArch64.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=FRAME -DKEPT=all
// RUN: %{cc} --target=x86_64-linux-gnu -O2 2>&1 | check-jobs %s --prefix=FRAME -DKEPT=none
// RUN: %{cc} --target=x86_64-linux-gnu -O2 -fno-omit-frame-pointer 2>&1 | check-jobs %s --prefix=FRAME -DKEPT=all
// RUN: %{cc} --target=x86_64-linux-gnu -fomit-frame-pointer 2>&1 | check-jobs %s --prefix=FRAME -DKEPT=none
// RUN: %{cc} --target=aarch64-linux-gnu -O2 2>&1 | check-jobs %s --prefix=FRAME -DKEPT=non-leaf*
// FRAME: -cc1
// FRAME-HAS: -mframe-pointer=[[KEPT]]
