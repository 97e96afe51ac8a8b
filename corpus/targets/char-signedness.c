// Plain char is unsigned where the ABI says so, and a flag overrides that.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s

// RUN: %{cc} --target=aarch64-linux-gnu 2>&1 | check-jobs %s --prefix=UNSIGNED
// RUN: %{cc} --target=riscv64-linux-gnu 2>&1 | check-jobs %s --prefix=UNSIGNED
// RUN: %{cc} --target=x86_64-linux-gnu -funsigned-char 2>&1 | check-jobs %s --prefix=UNSIGNED
// UNSIGNED: -cc1
// UNSIGNED-HAS: -fno-signed-char

// RUN: %{cc} --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=SIGNED
// RUN: %{cc} --target=aarch64-pc-windows-msvc 2>&1 | check-jobs %s --prefix=SIGNED
// RUN: %{cc} --target=aarch64-linux-gnu -fsigned-char 2>&1 | check-jobs %s --prefix=SIGNED
// SIGNED: -cc1
// SIGNED-LACKS: -fno-signed-char
