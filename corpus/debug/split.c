// Split DWARF goes beside the object, and only if there is debug information.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s -o out.o --target=x86_64-linux-gnu

// RUN: %{cc} -g -gsplit-dwarf 2>&1 | check-jobs %s --prefix=SPLIT
// SPLIT: -cc1
// SPLIT-HAS: -split-dwarf-file out.dwo
// SPLIT-HAS: -split-dwarf-output out.dwo

// RUN: %{cc} -gsplit-dwarf 2>&1 | check-jobs %s --prefix=WHOLE
// RUN: %{cc} -g -gsplit-dwarf -gno-split-dwarf 2>&1 | check-jobs %s --prefix=WHOLE
// WHOLE: -cc1
// WHOLE-LACKS: -split-dwarf-*
