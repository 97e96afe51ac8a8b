// A first test. Each line that has the word RUN and a colon is a command; FileCheck matches its output against the lines below.

// RUN: %clang -### -O2 --target=x86_64-linux-gnu --sysroot=%{sysroot:starter} %s 2>&1 | FileCheck %s

// The compile has the flag, and the link takes its start file from the sysroot in ../sysroots/starter.toml.
// CHECK: "-cc1" {{.*}}"-O2"
// CHECK: starter{{.*}}crt1.o"
