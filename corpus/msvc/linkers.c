// -fuse-ld=lld means lld-link, which needs no Visual Studio.
// REQUIRES: clang>=16

// RUN: %clang -### %s --target=x86_64-pc-windows-msvc -fuse-ld=lld 2>&1 | check-jobs %s
// JOB: lld-link -nologo
// JOB-NONE: link.exe
