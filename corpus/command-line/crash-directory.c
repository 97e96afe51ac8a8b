// The directory for crash reports also takes the files between jobs.
// REQUIRES: clang>=19
// RUN: mkdir reports

// RUN: env CLANG_CRASH_DIAGNOSTICS_DIR=reports %clang -### %s --target=x86_64-linux-gnu 2>&1 | check-jobs %s
// JOB: -cc1
// JOB-HAS: -o reports/crash-directory-*.o
