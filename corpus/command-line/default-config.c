// A configuration file named after the target is found without --config.
// REQUIRES: clang>=16

// RUN: mkdir configs
// RUN: echo '-DFOUND' > configs/aarch64-unknown-linux-gnu.cfg
// DEFINE: %{cc} = %clang -### -c %s --config-user-dir=configs

// RUN: %{cc} --target=aarch64-linux-gnu 2>&1 | check-jobs %s --prefix=FOUND
// FOUND: -cc1
// FOUND-HAS: -D FOUND

// RUN: %{cc} --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=IGNORED
// RUN: %{cc} --target=aarch64-linux-gnu --no-default-config 2>&1 | check-jobs %s --prefix=IGNORED
// IGNORED: -cc1
// IGNORED-LACKS: FOUND
