// The flags that tune CFI count only when it is on, and the kernel's CFI excludes the other.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu -flto -fvisibility=hidden -fno-sanitize-ignorelist

// RUN: %{cc} -fsanitize=cfi-icall -fsanitize-cfi-icall-generalize-pointers 2>&1 | check-jobs %s
// JOB: -cc1 -fsanitize=cfi-icall -fsanitize-cfi-icall-generalize-pointers -fsanitize-cfi-canonical-jump-tables

// RUN: %{cc} -fsanitize-cfi-icall-generalize-pointers 2>&1 | FileCheck %s --check-prefix=OFF
// OFF: argument unused during compilation: '-fsanitize-cfi-icall-generalize-pointers'

// RUN: not %{cc} -fsanitize=kcfi,cfi 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: error: invalid argument '-fsanitize=kcfi' not allowed with '-fsanitize=cfi'
