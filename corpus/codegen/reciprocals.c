// -mrecip takes `all` alone, or a list of operations.
// REQUIRES: clang>=16

// RUN: %clang -### -c %s --target=x86_64-linux-gnu -mrecip=all:2 2>&1 | check-jobs %s -DLIST=all:2
// RUN: %clang -### -c %s --target=x86_64-linux-gnu -mrecip=divf,vec-sqrtd 2>&1 | check-jobs %s -DLIST=divf,vec-sqrtd
// JOB: -cc1 -mrecip=[[LIST]]
