//! The release of a system or an environment that a triple names.

use crate::{Arch, Environment, ObjectFormat, Os, Triple, Version};

pub(crate) fn version_in(text: &str) -> Version {
    Version::parse(text).unwrap_or_default().without_build()
}

impl Triple {
    /// The version after the system's name; empty if there is none or it is malformed.
    pub fn os_version(&self) -> Version {
        let name = self.os_name();
        let other = match self.os() {
            Os::MacOsX => "macos",
            Os::XrOs => "visionos",
            _ => "",
        };
        version_in(name.strip_prefix(self.os().name()).or(name.strip_prefix(other)).unwrap_or(name))
    }

    /// What stands between the environment's name and the object format.
    pub fn environment_version_text(&self) -> &str {
        let name = self.environment_name();
        if name == "none" {
            return "";
        }
        let rest = name.strip_prefix(self.environment().name()).unwrap_or(name);
        if self.object_format() == ObjectFormat::Unknown {
            return rest;
        }
        rest.strip_suffix(self.object_format().name()).and_then(|rest| rest.strip_suffix('-')).unwrap_or(rest)
    }

    pub fn environment_version(&self) -> Version {
        version_in(self.environment_version_text())
    }

    /// No 64-bit Android is older than API level 21.
    pub fn is_android_before(&self, level: u32) -> bool {
        self.environment_version().major.max(if self.is_64_bit() { 21 } else { 0 }) < level
    }

    /// The release of macOS, also where the triple names Darwin's. `None` if it is too old to be one.
    pub fn macos_version(&self) -> Option<Version> {
        let version = self.os_version();
        match (self.os(), version.major) {
            (Os::Darwin | Os::MacOsX, 0) | (Os::Ios | Os::TvOs | Os::WatchOs, _) => Some(Version::new(10, 4)),
            (Os::Darwin, major @ 4..20) => Some(Version::new(10, major - 4)),
            (Os::Darwin, major @ 20..25) => Some(Version::major(major - 9)),
            (Os::Darwin, major @ 25..) => Some(Version::major(major.wrapping_add(1))),
            (Os::MacOsX, 10..) => Some(version),
            _ => None,
        }
    }

    pub fn is_macos_before(&self, release: Version) -> bool {
        let [major, minor, subminor, _] = release.parts();
        self.os_version()
            < match (self.os(), major) {
                (Os::MacOsX, _) => release,
                (_, ..=10) => Version::new(minor.saturating_add(4), subminor),
                (_, ..25) => Version::full(major + 9, minor, subminor),
                _ => Version::full(major.saturating_add(1), minor, subminor),
            }
    }

    /// The release of iOS, or the one that matches this release of a related system.
    pub fn ios_version(&self) -> Version {
        let version = self.os_version();

        match (self.os(), version.major) {
            (Os::Ios | Os::TvOs, 0) => Version::major(if self.arch() == Arch::AArch64 { 7 } else { 5 }),
            (Os::Ios | Os::TvOs, 19) | (Os::XrOs, 3) | (Os::WatchOs, 12) => Version::major(26),
            (Os::XrOs, ..3) => Version { major: version.major + 16, ..version },

            (Os::Ios | Os::TvOs | Os::XrOs | Os::WatchOs, _) => self.os().canonical_version(version),
            _ => Version::major(5),
        }
    }

    pub fn watchos_version(&self) -> Version {
        Some(self.os_version()).filter(|version| self.is_watchos() && version.major != 0).unwrap_or(Version::major(2))
    }

    pub fn driverkit_version(&self) -> Version {
        let version = self.os_version();
        if version.major == 0 { Version { major: 19, ..version } } else { version }
    }

    /// The first release of an Apple system that runs on this architecture; empty if there is no such bound.
    pub fn minimum_os_version(&self) -> Version {
        if self.vendor() != crate::Vendor::Apple || self.arch() != Arch::AArch64 {
            return Version::default();
        }
        let major = match (self.os(), self.environment()) {
            (Os::MacOsX, _) => 11,
            (Os::Ios, Environment::MacAbi) | (Os::Ios | Os::TvOs, Environment::Simulator) => 14,
            (Os::Ios, _) if self.is_arm64e() => 14,
            (Os::WatchOs, Environment::Simulator) => 7,
            (Os::WatchOs, _) => 26,
            (Os::DriverKit, _) => 20,
            _ => return Version::default(),
        };
        Version::full(major, 0, 0)
    }
}

impl Os {
    /// The number that an Apple system's next release would have had, when all of them jumped to 26.
    fn skipped_from(self) -> Option<u32> {
        match self {
            Self::MacOsX => Some(16),
            Self::Ios | Self::TvOs => Some(19),
            Self::WatchOs => Some(12),
            Self::XrOs => Some(3),
            _ => None,
        }
    }

    /// False for the numbers that Apple skipped.
    pub fn is_valid_version(self, version: Version) -> bool {
        self.skipped_from().is_none_or(|first| version <= Version::major(first) || version.major >= 26)
    }

    /// The release under its final number: macOS 10.16 is 11.0, and iOS 19 is 26.0.
    pub fn canonical_version(self, version: Version) -> Version {
        match self.skipped_from() {
            _ if self == Self::MacOsX && version == Version::new(10, 16) => Version::new(11, 0),
            Some(first) if version == Version::major(first) => Version::new(26, 0),
            Some(first) if !self.is_valid_version(version) => Version { major: version.major + 26 - first, ..version },
            _ => version,
        }
    }
}
