// Fortran goes to flang in flang's mode, and otherwise to GCC.
// REQUIRES: clang>=21
// RUN: touch main.f90

// RUN: %clang --driver-mode=flang -### main.f90 --target=x86_64-linux-gnu -O2 -ffree-form 2>&1 | check-jobs %s --prefix=FLANG
// FLANG: -fc1 -emit-obj -ffree-form -O2
// FLANG-HAS: -x f95 main.f90
// FLANG: *ld -lflang_rt.runtime

// RUN: %clang --driver-mode=flang -### -c main.f90 --target=x86_64-linux-gnu -O3 2>&1 | check-jobs %s --prefix=HIGHEST
// HIGHEST: -fc1 -fversion-loops-for-stride -O3

// RUN: %clang -### -S main.f90 --target=x86_64-linux-gnu 2>&1 | check-jobs %s --prefix=GCC
// GCC: *gcc -S -m64
// GCC-NONE: -cc1

// RUN: not %clang -### -emit-ast main.f90 --target=x86_64-linux-gnu 2>&1 | FileCheck %s
// CHECK: error: invalid output type 'ast' for use with gcc tool
