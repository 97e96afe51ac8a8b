//! Objective-C runtimes and their versions.

use std::fmt;

use ObjCFamily::*;
use triple::{Arch, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjCFamily {
    MacOs,
    FragileMacOs,
    Ios,
    WatchOs,
    GnuStep,
    Gcc,
    ObjFw,
}

const NAMES: [(ObjCFamily, &str); 7] = [
    (MacOs, "macosx"),
    (FragileMacOs, "macosx-fragile"),
    (Ios, "ios"),
    (WatchOs, "watchos"),
    (GnuStep, "gnustep"),
    (Gcc, "gcc"),
    (ObjFw, "objfw"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjCRuntime {
    pub family: ObjCFamily,
    pub version: Version,
}

impl ObjCRuntime {
    pub fn new(family: ObjCFamily) -> Self {
        Self { family, version: Version::default() }
    }

    pub fn gnu(nonfragile: bool) -> Self {
        Self::new(if nonfragile { GnuStep } else { Gcc })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let versioned = text
            .rsplit_once('-')
            .filter(|(_, version)| version.chars().next().is_none_or(|first| first.is_ascii_digit()));
        let family = NAMES.iter().find(|row| row.1 == versioned.map_or(text, |(name, _)| name))?.0;
        let version = match (versioned, family) {
            (Some((_, version)), _) => Version::parse(version)?,
            (None, GnuStep) => Version::new(1, 6),
            (None, _) => Version::default(),
        };
        Some(Self { family, version })
    }

    pub fn is_nonfragile(self) -> bool {
        !matches!(self.family, FragileMacOs | Gcc)
    }

    pub fn is_next(self) -> bool {
        !matches!(self.family, GnuStep | Gcc | ObjFw)
    }

    pub fn has_constant_literal_classes(self) -> bool {
        matches!((self.family, self.version.major), (MacOs, 11..) | (Ios, 14..) | (WatchOs, 7..))
    }

    pub fn has_native_arc(self) -> bool {
        match self.family {
            MacOs | FragileMacOs => self.version >= Version::new(10, 7),
            Ios => self.version >= Version::major(5),
            GnuStep => self.version >= Version::new(1, 6),
            WatchOs | ObjFw => true,
            Gcc => false,
        }
    }

    pub fn dispatches_the_old_way(self, arch: Arch) -> bool {
        let since = match (self.family, arch) {
            (GnuStep, Arch::Arm | Arch::X86 | Arch::X86_64) => Version::new(1, 6),
            (GnuStep, Arch::AArch64 | Arch::Mips64) => Version::new(1, 9),
            (GnuStep, Arch::RiscV64) => Version::new(2, 2),
            (MacOs, Arch::X86_64) => return !(Version::new(10, 0)..Version::new(10, 6)).contains(&self.version),
            _ => return true,
        };
        self.version < since
    }
}

impl fmt::Display for ObjCRuntime {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(NAMES.iter().find(|row| row.0 == self.family).map_or("", |row| row.1))?;
        if self.version.is_empty() { Ok(()) } else { write!(out, "-{}", self.version) }
    }
}
