// Variables that edit the command line, or keep configuration files out of it.
// REQUIRES: clang>=19

// DEFINE: %{cc} = %clang -### -c %s --target=aarch64-linux-gnu

// RUN: env 'CCC_OVERRIDE_OPTIONS=+-DLAST X-DLAST' %{cc} 2>&1 | FileCheck %s --check-prefix=EDIT
// EDIT: ### Adding argument -DLAST at end
// EDIT-NEXT: ### Deleting argument -DLAST
// EDIT-NEXT: ### Invalid X edit, end of command line!

// RUN: mkdir configs
// RUN: echo '-DFOUND' > configs/aarch64-unknown-linux-gnu.cfg
// RUN: env CLANG_NO_DEFAULT_CONFIG=1 %{cc} --config-user-dir=configs 2>&1 | check-jobs %s --prefix=IGNORED
// IGNORED: -cc1
// IGNORED-LACKS: FOUND
