// In clang-cl's response files, `/link` reaches only to the end of its line.
// REQUIRES: clang>=19
// RUN: echo '/link /DEBUG' > flags.rsp
// RUN: echo '/DAFTER' >> flags.rsp

// RUN: %clang_cl -### --target=x86_64-pc-windows-msvc @flags.rsp -- %s 2>&1 | check-jobs %s
// JOB: -cc1
// JOB-HAS: -D AFTER
// JOB: *link* /DEBUG
// JOB-LACKS: /DAFTER
