//! The sanitizers that each architecture has a runtime for on Linux.

use triple::{Arch, Triple};

use crate::types::sanitizers::Sanitizers as S;

pub fn get_supported(triple: &Triple) -> S {
    let arch = triple.arch();
    let (x86_64, aarch64) = (arch == Arch::X86_64, matches!(arch, Arch::AArch64 | Arch::AArch64Be));
    let (riscv64, systemz, ppc64) = (arch == Arch::RiscV64, arch == Arch::SystemZ, triple.is_ppc64());
    let main = x86_64 || aarch64 || triple.is_mips64() || arch == Arch::LoongArch64;
    let smaller = arch == Arch::X86 || triple.is_arm_or_thumb() || arch == Arch::Hexagon;
    // There a function's address may be that of a descriptor, and not of its code.
    (S::without_runtime(triple) - const { S::of("function") }.when(arch == Arch::Ppc64))
        | const {
            S::of(
                "address pointer-compare pointer-subtract realtime fuzzer fuzzer-no-link kernel-address vptr safe-stack",
            )
        }
        | const { S::of("memory") }.when(!triple.is_android())
        | const { S::of("dataflow") }.when(main)
        | const { S::of("leak") }.when(main || smaller || ppc64 || riscv64 || systemz)
        | const { S::of("thread") }.when(main || ppc64 || riscv64 || systemz)
        | const { S::of("type kernel-hwaddress") }.when(x86_64 || aarch64)
        | const { S::of("numerical") }.when(x86_64)
        | const { S::of("type") }.when(systemz)
        | const { S::of("kernel-memory") }.when(x86_64 || systemz || ppc64)
        | const { S::of("scudo") }.when(main || smaller || triple.is_mips32() || ppc64 || riscv64 || systemz)
        | const { S::of("hwaddress") }.when(x86_64 || aarch64 || riscv64)
}
