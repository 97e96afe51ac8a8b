//! A triple's text, its parsed components, and the ways to change them.

use std::fmt;

use crate::{Arch, Environment, ObjectFormat, Os, SubArch, Vendor, normalize};

/// A target, read by position as LLVM reads it. `==` compares the text too; see [`Triple::same_target`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Triple {
    text: String,
    arch: Arch,
    sub_arch: SubArch,
    vendor: Vendor,
    os: Os,
    environment: Environment,
    object_format: ObjectFormat,
}

impl Triple {
    /// Parses `text` as it stands, without moving any component to its place.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let mut parts = text.splitn(4, '-');
        let [arch, vendor, os, environment] = std::array::from_fn(|_| parts.next());
        let arch = arch.unwrap_or_default();
        let mut triple = Self {
            text: String::new(),
            arch: Arch::parse(arch),
            sub_arch: SubArch::parse(arch),
            vendor: vendor.map(Vendor::parse).unwrap_or_default(),
            os: os.map(Os::parse).unwrap_or_default(),
            environment: if vendor.is_none() {
                lone_mips_environment(arch)
            } else {
                environment.map(Environment::parse).unwrap_or_default()
            },
            object_format: environment.map(ObjectFormat::parse).unwrap_or_default(),
        };
        if triple.object_format == ObjectFormat::Unknown {
            triple.object_format = triple.default_format();
        }
        Self { text, ..triple }
    }

    /// Parses `text` after [`normalize`].
    pub fn normalized(text: &str) -> Self {
        Self::new(normalize(text))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn arch(&self) -> Arch {
        self.arch
    }

    pub fn sub_arch(&self) -> SubArch {
        self.sub_arch
    }

    pub fn vendor(&self) -> Vendor {
        self.vendor
    }

    pub fn os(&self) -> Os {
        self.os
    }

    pub fn environment(&self) -> Environment {
        self.environment
    }

    pub fn object_format(&self) -> ObjectFormat {
        self.object_format
    }

    /// LLVM's equality, which ignores spellings and versions.
    pub fn same_target(&self, other: &Self) -> bool {
        let meaning = |triple: &Self| {
            (triple.arch, triple.sub_arch, triple.vendor, triple.os, triple.environment, triple.object_format)
        };
        meaning(self) == meaning(other)
    }

    fn part(&self, index: usize, of: usize) -> &str {
        self.text.splitn(of, '-').nth(index).unwrap_or_default()
    }

    pub fn arch_name(&self) -> &str {
        self.part(0, 2)
    }

    pub fn vendor_name(&self) -> &str {
        self.part(1, 3)
    }

    pub fn os_name(&self) -> &str {
        self.part(2, 4)
    }

    /// Everything after the third hyphen.
    pub fn environment_name(&self) -> &str {
        self.part(3, 4)
    }

    pub fn os_and_environment_name(&self) -> &str {
        self.part(2, 3)
    }

    pub fn has_environment(&self) -> bool {
        !self.environment_name().is_empty()
    }

    pub fn set_arch_name(&mut self, name: &str) {
        *self = Self::new([name, self.vendor_name(), self.os_and_environment_name()].join("-"));
    }

    pub fn set_vendor_name(&mut self, name: &str) {
        *self = Self::new([self.arch_name(), name, self.os_and_environment_name()].join("-"));
    }

    pub fn set_os_name(&mut self, name: &str) {
        let parts = [self.arch_name(), self.vendor_name(), name, self.environment_name()];
        *self = Self::new(parts[..3 + usize::from(self.has_environment())].join("-"));
    }

    pub fn set_environment_name(&mut self, name: &str) {
        *self = Self::new([self.arch_name(), self.vendor_name(), self.os_name(), name].join("-"));
    }

    pub fn set_arch(&mut self, arch: Arch) {
        self.set_arch_name(arch.name_with(SubArch::None));
    }

    pub fn set_os(&mut self, os: Os) {
        self.set_os_name(os.name());
    }

    /// Keeps an object format that is not the default, and drops the environment's version.
    pub fn set_environment(&mut self, environment: Environment) {
        if self.object_format == self.default_format() {
            self.set_environment_name(environment.name());
        } else {
            self.set_environment_name(&[environment.name(), self.object_format.name()].join("-"));
        }
    }

    pub fn set_object_format(&mut self, format: ObjectFormat) {
        if self.environment == Environment::Unknown {
            self.set_environment_name(format.name());
        } else {
            self.set_environment_name(&[self.environment.name(), format.name()].join("-"));
        }
    }

    /// The architecture of this and the other variants is `Unknown` where there is no such form.
    pub fn variant_32_bit(&self) -> Self {
        self.variant(self.arch.with_width(32))
    }

    pub fn variant_64_bit(&self) -> Self {
        self.variant(self.arch.with_width(64))
    }

    pub fn variant_big_endian(&self) -> Self {
        if self.is_little_endian() { self.variant(self.arch.with_order(false)) } else { self.clone() }
    }

    pub fn variant_little_endian(&self) -> Self {
        self.variant(self.arch.with_order(true))
    }

    fn variant(&self, arch: Arch) -> Self {
        let mut variant = self.clone();
        if arch != self.arch || arch == Arch::Unknown {
            variant.set_arch_name(arch.name_with(if self.is_mips() { self.sub_arch } else { SubArch::None }));
        }
        variant
    }

    fn default_format(&self) -> ObjectFormat {
        use Arch::*;
        match self.arch {
            Unknown | AArch64 | AArch64_32 | Arm | Thumb | X86 | X86_64 if self.is_windows() || self.is_uefi() => {
                ObjectFormat::Coff
            }
            Unknown | AArch64 | AArch64_32 | Arm | Thumb | X86 | X86_64 | Ppc | Ppc64 if self.is_darwin() => {
                ObjectFormat::MachO
            }
            MipsEl if self.is_windows() => ObjectFormat::Coff,
            Ppc | Ppc64 if self.is_aix() => ObjectFormat::XCoff,
            SystemZ if self.is_zos() => ObjectFormat::Goff,
            Wasm32 | Wasm64 => ObjectFormat::Wasm,
            SpirV | SpirV32 | SpirV64 => ObjectFormat::SpirV,
            Dxil => ObjectFormat::DxContainer,
            _ => ObjectFormat::Elf,
        }
    }
}

/// A MIPS name with nothing after it implies an ABI.
fn lone_mips_environment(arch: &str) -> Environment {
    match arch {
        "mips" | "mipsel" | "mipsr6" | "mipsr6el" => Environment::Gnu,
        _ if arch.starts_with("mipsisa32") => Environment::Gnu,
        _ if arch.starts_with("mipsn32") => Environment::GnuAbiN32,
        _ if arch.starts_with("mips64") || arch.starts_with("mipsisa64") => Environment::GnuAbi64,
        _ => Environment::Unknown,
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
