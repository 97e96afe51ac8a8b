//! The names of architectures that Apple's tools take after `-arch`.

use options::{Args, Opt};
use triple::arm::Architecture;
use triple::{Arch, ArmVersion, ObjectFormat, Os, Triple};

/// The architecture that `-arch NAME` selects; `Unknown` for a name that clang rejects.
pub fn parse_arch_name(name: &str) -> Arch {
    match name {
        "i386" | "i486" | "i486SX" | "i586" | "i686" | "pentium" | "pentpro" | "pentIIm3" | "pentIIm5" | "pentium4" => {
            Arch::X86
        }
        "arm" | "armv4t" | "armv5" | "armv6" | "armv6m" | "armv7" | "armv7em" | "armv7k" | "armv7m" | "armv7s"
        | "xscale" => Arch::Arm,
        "x86_64" | "x86_64h" | "arm64" | "arm64e" | "arm64_32" | "r600" | "amdgcn" | "nvptx" | "nvptx64" | "amdil"
        | "spir" => Arch::parse(name),
        _ => Arch::Unknown,
    }
}

/// The name of the ARM architecture that a CPU has.
pub fn find_cpu_architecture(name: &str) -> Option<&'static str> {
    crate::generated::arm::CPUS.iter().find(|cpu| cpu.name == name).map(|cpu| cpu.architecture.name)
}

/// Applies `-arch NAME` to a triple. The M profile of ARM has no system.
pub fn set_arch(triple: &mut Triple, name: &str, args: &Args) {
    let arch = parse_arch_name(name);
    triple.set_arch_name(if arch == Arch::Unknown { arch.name() } else { name });
    let version = Architecture::parse(name).and_then(|found| found.sub_arch);
    if matches!(version, Some(ArmVersion::V6m | ArmVersion::V7m | ArmVersion::V7em)) {
        let minimums: &[Opt] = match triple.os() {
            Os::Ios => &[Opt::mios_version_min_EQ],
            Os::WatchOs => &[Opt::mwatchos_version_min_EQ],
            Os::TvOs => &[Opt::mtvos_version_min_EQ],
            _ => &[],
        };
        args.peek_all(minimums).for_each(|arg| arg.ignore_target_specific());
        triple.set_os(Os::Unknown);
        triple.set_object_format(ObjectFormat::MachO);
    }
}
