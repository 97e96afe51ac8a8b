// Android no longer has multilibs of its own for MIPS.
// REQUIRES: clang>=20
// RUN: mkdir -p gcc/4.9/mips-r6 && touch gcc/4.9/crtbegin.o gcc/4.9/mips-r6/crtbegin.o

// RUN: %clang -### %s --target=mipsel-linux-android -march=mips32r6 --gcc-install-dir=gcc/4.9 2>&1 | check-jobs %s
// JOB: -Lgcc/4.9
// JOB-LACKS: -L*mips-r6
