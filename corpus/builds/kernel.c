// A kernel's flags are accepted under -Werror for unused arguments, and keep vector registers and PIC out of its code.
// REQUIRES: clang>=19

// RUN: %clang -### %s -c --target=x86_64-linux-gnu -mno-sse -mno-mmx -mno-sse2 -mno-avx -m64 -mno-80387 \
// RUN:   -mstack-alignment=8 -mskip-rax-setup -mtune=generic -mno-red-zone -mcmodel=kernel -mretpoline-external-thunk \
// RUN:   -mindirect-branch-cs-prefix -mfunction-return=thunk-extern -fcf-protection=branch -fno-jump-tables \
// RUN:   -mharden-sls=all -fpatchable-function-entry=16,16 -pg -mfentry --sysroot=%{sysroot:empty} -nostdinc \
// RUN:   -D__KERNEL__ -std=gnu11 -fshort-wchar -funsigned-char -fno-common -fno-PIE -fno-strict-aliasing \
// RUN:   -fno-delete-null-pointer-checks -O2 -fstack-protector-strong -ftrivial-auto-var-init=zero \
// RUN:   -fno-stack-clash-protection -fno-strict-overflow -fstrict-flex-arrays=3 -fno-asynchronous-unwind-tables \
// RUN:   -Werror=unknown-warning-option -Werror=unused-command-line-argument -Wp,-MMD,main.o.d -g -gdwarf-5 2>&1 | \
// RUN:   check-jobs %s --prefix=X86
// X86: -cc1
// X86-HAS: -mcmodel=kernel
// X86-HAS: -target-feature -sse
// X86-HAS: -disable-red-zone
// X86-HAS: -mrelocation-model static
// X86-HAS: -mfunction-return=thunk-extern

// RUN: %clang -### %s -c --target=aarch64-linux-gnu -mlittle-endian -mgeneral-regs-only \
// RUN:   -mbranch-protection=pac-ret+bti -ffixed-x18 -fsanitize=shadow-call-stack -mstack-protector-guard=sysreg \
// RUN:   -mstack-protector-guard-reg=sp_el0 -mstack-protector-guard-offset=1136 -fpatchable-function-entry=4,2 \
// RUN:   -fno-omit-frame-pointer -fno-optimize-sibling-calls --sysroot=%{sysroot:empty} -nostdinc -D__KERNEL__ \
// RUN:   -std=gnu11 -fshort-wchar -funsigned-char -fno-common -fno-PIE -fno-strict-aliasing \
// RUN:   -fno-delete-null-pointer-checks -O2 -fstack-protector-strong -ftrivial-auto-var-init=zero \
// RUN:   -fno-stack-clash-protection -fno-strict-overflow -fstrict-flex-arrays=3 -fno-asynchronous-unwind-tables \
// RUN:   -Werror=unknown-warning-option -Werror=unused-command-line-argument -Wp,-MMD,main.o.d -g -gdwarf-5 2>&1 | \
// RUN:   check-jobs %s --prefix=ARM
// ARM: -cc1
// ARM-HAS: -target-feature -neon
// ARM-HAS: -target-feature +reserve-x18
// ARM-HAS: -mbranch-target-enforce
// ARM-LACKS: -pic-is-pie

// RUN: %clang -### %s -c --target=riscv64-linux-gnu -mabi=lp64 -march=rv64imac_zicsr_zifencei -mcmodel=medany \
// RUN:   -mno-save-restore -mstrict-align -mno-relax --sysroot=%{sysroot:empty} -nostdinc -D__KERNEL__ -std=gnu11 \
// RUN:   -fshort-wchar -funsigned-char -fno-common -fno-PIE -fno-strict-aliasing -fno-delete-null-pointer-checks -O2 \
// RUN:   -fstack-protector-strong -ftrivial-auto-var-init=zero -fno-strict-overflow \
// RUN:   -fstrict-flex-arrays=3 -fno-asynchronous-unwind-tables -Werror=unknown-warning-option \
// RUN:   -Werror=unused-command-line-argument -Wp,-MMD,main.o.d -g -gdwarf-5 2>&1 | check-jobs %s --prefix=RISCV
// RISCV: -cc1
// RISCV-HAS: -target-abi lp64
// RISCV-HAS: -target-feature -relax
// RISCV-LACKS: -target-feature +d
