// Stack protection, stack probes, control-flow protection and initialized locals.
// REQUIRES: clang>=14

// DEFINE: %{cc} = %clang -### -c %s --target=x86_64-linux-gnu

// RUN: %{cc} -fstack-protector 2>&1 | check-jobs %s --prefix=LEVEL -DN=1
// RUN: %{cc} -fstack-protector-all -fstack-protector-strong 2>&1 | check-jobs %s --prefix=LEVEL -DN=2
// RUN: %{cc} -fstack-protector-all 2>&1 | check-jobs %s --prefix=LEVEL -DN=3
// LEVEL: -cc1
// LEVEL-HAS: -stack-protector [[N]]

// RUN: %{cc} -fstack-protector-all -fno-stack-protector 2>&1 | check-jobs %s --prefix=OFF
// OFF: -cc1
// OFF-LACKS: -stack-protector

// RUN: %{cc} -fstack-clash-protection -fcf-protection -ftrivial-auto-var-init=pattern 2>&1 \
// RUN:   | check-jobs %s --prefix=MORE
// MORE: -cc1
// MORE-HAS: -fstack-clash-protection
// MORE-HAS: -fcf-protection=full
// MORE-HAS: -ftrivial-auto-var-init=pattern
