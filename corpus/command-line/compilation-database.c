// -MJ writes the command's entry for a compilation database, unless only the plan is requested.
// REQUIRES: clang>=16

// RUN: %clang -### -S -emit-llvm %s -o main.ll --target=x86_64-linux-gnu -MJ planned.json
// RUN: not cat planned.json

// RUN: %clang -S -emit-llvm %s -o main.ll --target=x86_64-linux-gnu -DANSWER=42 -MJ entry.json
// RUN: FileCheck %s --input-file=entry.json --implicit-check-not=entry.json
// CHECK: { "directory": "{{.*}}", "file": "{{.*}}compilation-database.c", "output": "main.ll",
// CHECK-SAME: "-D", "ANSWER=42"
// CHECK-SAME: ]},
