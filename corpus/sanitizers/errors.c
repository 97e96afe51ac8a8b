// Sanitizers that exclude each other, that the target lacks, or that need LTO.
// REQUIRES: clang>=18

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: not %{cc} -fsanitize=address,thread 2>&1 | FileCheck %s --check-prefix=CLASH
// CLASH: error: invalid argument '-fsanitize=address' not allowed with '-fsanitize=thread'

// RUN: not %{cc} -fsanitize=everything 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unsupported argument 'everything' to option '-fsanitize='

// RUN: not %{cc} -fsanitize=memory --target=x86_64-pc-windows-msvc 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: error: unsupported option '-fsanitize=memory' for target 'x86_64-pc-windows-msvc'

// RUN: not %{cc} -fsanitize=cfi -fvisibility=hidden -fno-sanitize-ignorelist 2>&1 | FileCheck %s --check-prefix=CFI
// CFI: error: invalid argument '-fsanitize=cfi' only allowed with '-flto'
