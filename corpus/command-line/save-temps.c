// -save-temps gives each phase a job and a file of its own.

// RUN: %clang -### -c %s --target=x86_64-linux-gnu -save-temps 2>&1 | FileCheck %s --check-prefix=KEPT
// KEPT: "-E" {{.*}} "-o" "save-temps.i"
// KEPT-NEXT: "-emit-llvm-bc" {{.*}} "-o" "save-temps.bc"
// KEPT-NEXT: "-S" {{.*}} "-o" "save-temps.s"
// KEPT-NEXT: "-cc1as" {{.*}} "-o" "save-temps.o" "save-temps.s"
