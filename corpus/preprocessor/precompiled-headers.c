// The first `-include` becomes its precompiled form, if clang made one.
// REQUIRES: clang>=19
// RUN: touch ours.h ours.h.pch gcc.h gcc.h.gch folder.h
// RUN: mkdir folder.h.gch && echo CPCH > folder.h.gch/one

// RUN: %clang -### -c %s -include ours.h 2>&1 | check-jobs %s --prefix=FILE
// FILE: -cc1
// FILE-HAS: -include-pch ours.h.pch

// RUN: %clang -### -c %s -include folder.h 2>&1 | check-jobs %s --prefix=FOLDER
// FOLDER: -cc1
// FOLDER-HAS: -include-pch folder.h.gch

// RUN: %clang -### -c %s -include gcc.h -include ours.h 2>&1 | FileCheck %s
// CHECK: warning: precompiled header 'gcc.h.gch' was ignored because it is not a clang PCH file
// CHECK: warning: precompiled header 'ours.h.pch' was ignored because '-include ours.h' is not first '-include'
// CHECK: "-include" "gcc.h" "-include" "ours.h"
