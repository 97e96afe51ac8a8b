// A value that a flag does not have is an error that names both.
// REQUIRES: clang>=18

// DEFINE: %{x86} = not %clang -### %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-x86_64}
// DEFINE: %{aarch64} = not %clang -### -c %s --target=aarch64-linux-gnu

// RUN: %{x86} -c -masm=motorola -mtls-dialect=desc 2>&1 | FileCheck %s --check-prefix=X86
// X86-DAG: error: unsupported argument 'motorola' to option '-masm='
// X86-DAG: error: unsupported argument 'desc' to option '-mtls-dialect=' for target

// RUN: %{x86} -flto -flto-jobs=many 2>&1 | FileCheck %s --check-prefix=JOBS
// JOBS: error: invalid integral value 'many' in '-flto-jobs=many'

// RUN: %{aarch64} -mtls-size=13 -mstack-protector-guard=sysreg -mstack-protector-guard-reg=x0 \
// RUN:   -mstack-protector-guard-offset=0 2>&1 | FileCheck %s --check-prefix=AARCH64
// AARCH64-DAG: error: invalid integral value '13' in 'mtls-size='
// AARCH64-DAG: error: invalid value 'x0' in 'mstack-protector-guard-reg='

// RUN: %{x86} -c -mrecip=all,divf 2>&1 | FileCheck %s --check-prefix=RECIPROCAL
// RECIPROCAL: error: unknown argument: 'all'
