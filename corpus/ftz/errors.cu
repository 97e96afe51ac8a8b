// A mode that does not exist is an error, and the driver's flag is not one of cc1's.
// REQUIRES: clang>=18

// RUN: not %clang -### -c %s --target=x86_64-linux-gnu -nogpuinc -nogpulib -fdenormal-fp-math=sometimes 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MODE
// MODE: error: invalid value 'sometimes' in '-fdenormal-fp-math=sometimes'

// RUN: not %clang_cc1 -triple nvptx64-nvidia-cuda -fcuda-is-device -fcuda-flush-denormals-to-zero -emit-llvm -o - \
// RUN:   %s 2>&1 | FileCheck %s --check-prefix=FRONTEND
// FRONTEND: error: unknown argument: '-fcuda-flush-denormals-to-zero'
