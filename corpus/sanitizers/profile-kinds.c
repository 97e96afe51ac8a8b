// The header of an indexed profile records which instrumentation made it, and the driver tells cc1.
// REQUIRES: clang>=22
// Each file is a header of version 3 and an empty table. Its sixteenth byte has the flags.
// RUN: printf '\377lprofi\201\003_______________________(_______\001_______________________' | tr _ '\000' > clang.profdata
// RUN: printf '\377lprofi\201\003______\001________________(_______\001_______________________' | tr _ '\000' > ir.profdata
// RUN: printf '\377lprofi\201\003______\003________________(_______\001_______________________' | tr _ '\000' > context.profdata

// RUN: %clang -### -c %s -fprofile-use=clang.profdata 2>&1 | FileCheck %s -DKIND=clang
// RUN: %clang -### -c %s -fprofile-use=ir.profdata 2>&1 | FileCheck %s -DKIND=llvm
// RUN: %clang -### -c %s -fprofile-instr-use=context.profdata 2>&1 | FileCheck %s -DKIND=csllvm
// CHECK: "-fprofile-instrument-use=[[KIND]]" "-fprofile-instrument-use-path={{.*}}.profdata"
