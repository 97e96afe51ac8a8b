// A configuration file that is not found is an error, with the directories that were searched.
// REQUIRES: clang>=16

// RUN: mkdir settings
// RUN: not %clang -### -c %s --config-user-dir=settings --config=absent.cfg 2>&1 | FileCheck %s
// CHECK: error: configuration file 'absent.cfg' cannot be found
// CHECK: note: was searched for in the directory: {{.*}}settings
