//! How ARM's `-mcpu=`, `-march=` and triple fill in for each other.

use triple::{Environment, Os, Triple, arm};

use super::fpu::Fpu;
use super::shared::get_base_name;
use crate::generated::arm::{ARCHITECTURES, CPUS};

pub struct Architecture {
    pub name: &'static str,
    /// What follows `arm` or `thumb` in a triple.
    pub suffix: &'static str,
    pub fpu: &'static Fpu,
    pub extensions: u64,
}

pub struct Cpu {
    pub name: &'static str,
    pub architecture: &'static Architecture,
    pub fpu: &'static Fpu,
    /// Whether its architecture implies this CPU.
    pub is_default: bool,
    /// Those beyond its architecture's.
    pub extensions: u64,
}

pub struct Extension {
    pub name: &'static str,
    pub bits: u64,
    /// Off, then on.
    pub feature: Option<[&'static str; 2]>,
}

impl Architecture {
    pub fn parse(text: &str) -> Option<&'static Self> {
        let name = arm::Architecture::parse(text)?.name;
        ARCHITECTURES.iter().find(|row| row.name == name)
    }

    fn default_cpu(&self) -> &'static str {
        CPUS.iter().find(|cpu| cpu.is_default && std::ptr::eq(cpu.architecture, self)).map_or("generic", |cpu| cpu.name)
    }
}

impl Cpu {
    pub fn parse(name: &str) -> Option<&'static Self> {
        CPUS.iter().find(|cpu| cpu.name == name)
    }
}

/// The values of `-mcpu=` and `-march=` as written, each empty if it is absent.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub cpu: &'a str,
    pub architecture: &'a str,
    pub triple: &'a Triple,
}

impl Request<'_> {
    pub fn architecture_name(self) -> String {
        get_base_name(if self.architecture.is_empty() { self.triple.arch_name() } else { self.architecture })
    }

    pub fn cpu_name(self) -> String {
        if self.cpu.is_empty() { self.implied_cpu().to_owned() } else { get_base_name(self.cpu) }
    }

    pub fn implied_cpu(self) -> &'static str {
        let name = self.architecture_name();
        if name.is_empty() { "" } else { get_cpu_for(self.triple, &name) }
    }

    /// The architecture that `cpu` has, or else the one that was requested.
    pub fn get_cpu_architecture(self, cpu: &str) -> Option<&'static Architecture> {
        if matches!(cpu, "" | "generic") {
            let name = self.architecture_name();
            let name_or_triple = if name.is_empty() { self.triple.arch_name() } else { &name };
            Architecture::parse(&name)
                .or_else(|| Some(Cpu::parse(get_cpu_for(self.triple, name_or_triple))?.architecture))
        } else if matches!(self.architecture, "armv7k" | "thumbv7k") {
            Architecture::parse(self.architecture)
        } else {
            Cpu::parse(cpu).map(|cpu| cpu.architecture)
        }
    }

    pub fn get_suffix_of(self, cpu: &str) -> &'static str {
        self.get_cpu_architecture(cpu).map_or("", |architecture| architecture.suffix)
    }
}

pub fn default_fpu(cpu: &str, architecture: Option<&Architecture>) -> Option<&'static Fpu> {
    match cpu {
        "generic" => Some(architecture.map_or(Fpu::none(), |architecture| architecture.fpu)),
        _ => Cpu::parse(cpu).map(|cpu| cpu.fpu),
    }
}

/// The major version of the architecture with this name, or 0.
pub fn get_version_of(name: &str) -> u32 {
    arm::Architecture::parse(name).map_or(0, |found| found.version)
}

pub fn get_profile_of(name: &str) -> Option<arm::Profile> {
    arm::Architecture::parse(name)?.profile
}

fn get_cpu_for(triple: &Triple, architecture: &str) -> &'static str {
    use Environment::{Eabi, EabiHf, GnuEabi, GnuEabiHf};
    let name = arm::canonical_name(architecture);
    match (triple.os(), name) {
        (Os::FreeBsd | Os::NetBsd | Os::OpenBsd | Os::Haiku, "v6") => return "arm1176jzf-s",
        (Os::FreeBsd | Os::NetBsd | Os::OpenBsd | Os::Haiku, "v7") => return "cortex-a8",
        (Os::Windows, _) if get_version_of(name) <= 7 => return "cortex-a9",
        (Os::Ios | Os::MacOsX | Os::TvOs | Os::WatchOs | Os::DriverKit | Os::XrOs, "v7k") => return "cortex-a7",
        (_, "") => return "",
        _ => {}
    }
    Architecture::parse(name).map(Architecture::default_cpu).unwrap_or(match triple.os() {
        Os::Haiku => "arm1176jzf-s",
        Os::NetBsd if matches!(triple.environment(), Eabi | EabiHf | GnuEabi | GnuEabiHf) => "arm926ej-s",
        Os::NetBsd => "strongarm",
        Os::OpenBsd => "cortex-a8",
        Os::Fuchsia => "cortex-a53",
        _ if triple.is_hard_float_abi() => "arm1176jzf-s",
        _ => "arm7tdmi",
    })
}
