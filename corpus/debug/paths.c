// -ffile-prefix-map stands for the debug, macro and coverage maps at once.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu -g

// RUN: %{cc} -ffile-prefix-map=/old=/new 2>&1 | check-jobs %s --prefix=MAP
// MAP: -cc1
// MAP-HAS: -fdebug-prefix-map=/old=/new
// MAP-HAS: -fmacro-prefix-map=/old=/new
// MAP-HAS: -fcoverage-prefix-map=/old=/new

// RUN: %{cc} -fdebug-compilation-dir=. 2>&1 | check-jobs %s --prefix=FOLDER
// FOLDER: -cc1
// FOLDER-HAS: -fdebug-compilation-dir=.
