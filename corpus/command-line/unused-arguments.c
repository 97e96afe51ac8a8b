// An argument that no job reads gets a warning, which can be silenced.

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} -Lfolder -lm 2>&1 | FileCheck %s --check-prefix=UNUSED
// UNUSED-DAG: warning: argument unused during compilation: '-Lfolder'
// UNUSED-DAG: warning: -lm: 'linker' input unused

// RUN: %{cc} -Lfolder -Qunused-arguments 2>&1 | FileCheck %s --check-prefix=SILENT
// RUN: %{cc} -Lfolder -Wno-unused-command-line-argument 2>&1 | FileCheck %s --check-prefix=SILENT
// RUN: %{cc} --start-no-unused-arguments -Lfolder --end-no-unused-arguments 2>&1 | FileCheck %s --check-prefix=SILENT
// SILENT-NOT: warning:
// SILENT: "-cc1"
