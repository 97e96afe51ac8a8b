// `-v` prints where configuration files are looked for, and which of GCC's multilibs was chosen.
// REQUIRES: clang>=19

// RUN: %clang -### -v -c %s --target=x86_64-linux-gnu --sysroot=%{sysroot:gcc-multilib} -m32 \
// RUN:   --config-user-dir=%t.configs 2>&1 | FileCheck %s
// CHECK: User configuration file directory: {{.*}}.configs
// CHECK: Candidate multilib: 32;@m32
// CHECK: Selected multilib: 32;@m32
