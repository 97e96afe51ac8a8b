// The driver reads the header of a profile, and rejects a file that is none.
// REQUIRES: clang>=22
// RUN: echo 'no profile' > text.profdata

// RUN: not %clang -### -c %s -fprofile-use=text.profdata 2>&1 | FileCheck %s
// CHECK: error: Error in reading profile text.profdata: invalid instrumentation profile data (bad magic)
