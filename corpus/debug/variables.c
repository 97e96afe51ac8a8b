// Variables that build systems set for reproducible or traceable output reach cc1.
// REQUIRES: clang>=19

// RUN: env SOURCE_DATE_EPOCH=12 RC_DEBUG_OPTIONS=1 RC_DEBUG_PREFIX_MAP=old=new \
// RUN:   %clang -### -c -g %s --target=arm64-apple-macos14 2>&1 | check-jobs %s
// JOB: -cc1 -fdebug-prefix-map=old=new
// JOB-HAS: -source-date-epoch 12
// JOB-HAS: -dwarf-debug-flags *-g*

// RUN: not env RC_DEBUG_PREFIX_MAP=old %clang -### -c -g %s --target=arm64-apple-macos14 2>&1 | FileCheck %s
// CHECK: error: invalid argument 'old' to -environment
