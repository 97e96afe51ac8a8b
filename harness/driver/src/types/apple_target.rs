//! An Apple system at one release, and what that release provides.

use Platform::*;
use triple::{Environment, Os, Version};

use crate::types::objc_runtime::{ObjCFamily, ObjCRuntime};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    MacOs,
    Ios,
    TvOs,
    WatchOs,
    XrOs,
    DriverKit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnvironmentKind {
    Native,
    Simulator,
    /// An iOS program built for the Mac.
    Catalyst,
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub platform: Platform,
    pub environment_kind: EnvironmentKind,
    pub version: Version,
    /// The oldest release of macOS that the program can run on: for Catalyst, the matching one.
    pub native_version: Version,
}

impl EnvironmentKind {
    pub fn environment(self) -> Option<Environment> {
        match self {
            Self::Native => None,
            Self::Simulator => Some(Environment::Simulator),
            Self::Catalyst => Some(Environment::MacAbi),
        }
    }
}

impl Platform {
    pub const ALL: [Self; 6] = [MacOs, Ios, TvOs, WatchOs, XrOs, DriverKit];

    pub fn of(os: Os) -> Option<Self> {
        if os == Os::Darwin { Some(MacOs) } else { Self::ALL.into_iter().find(|platform| platform.os() == os) }
    }

    pub fn os(self) -> Os {
        [Os::MacOsX, Os::Ios, Os::TvOs, Os::WatchOs, Os::XrOs, Os::DriverKit][self as usize]
    }

    /// How the names of its SDKs begin.
    pub fn family(self) -> &'static str {
        ["MacOSX", "iPhone", "AppleTV", "Watch", "XR", "DriverKit"][self as usize]
    }

    pub fn variable(self) -> &'static str {
        const VARIABLES: [&str; 6] = [
            "MACOSX_DEPLOYMENT_TARGET",
            "IPHONEOS_DEPLOYMENT_TARGET",
            "TVOS_DEPLOYMENT_TARGET",
            "WATCHOS_DEPLOYMENT_TARGET",
            "XROS_DEPLOYMENT_TARGET",
            "DRIVERKIT_DEPLOYMENT_TARGET",
        ];
        VARIABLES[self as usize]
    }
}

impl Target {
    /// macOS itself, or Catalyst.
    pub fn is_mac(self) -> bool {
        self.platform == MacOs || self.environment_kind == EnvironmentKind::Catalyst
    }

    /// iOS or tvOS, on a device or in the simulator.
    pub fn is_ios_based(self) -> bool {
        matches!(self.platform, Ios | TvOs) && self.environment_kind != EnvironmentKind::Catalyst
    }

    pub fn is_ios_device(self) -> bool {
        self.is_ios_based() && self.environment_kind == EnvironmentKind::Native
    }

    pub fn is_mac_before(self, major: u32, minor: u32) -> bool {
        self.is_mac() && self.native_version < Version::new(major, minor)
    }

    pub fn is_ios_before(self, major: u32, minor: u32) -> bool {
        self.is_ios_based() && self.version < Version::new(major, minor)
    }

    /// Whether the release is before the one given for macOS, for iOS and tvOS, or for watchOS.
    pub fn predates(self, mac: (u32, u32), ios: u32, watch: u32) -> bool {
        self.is_mac_before(mac.0, mac.1)
            || self.is_ios_before(ios, 0)
            || (self.platform == WatchOs && self.version.major < watch)
    }

    /// The system's part of the names of compiler-rt's libraries.
    pub fn get_library_suffix(self, as_device: bool) -> String {
        let name = if self.is_mac() { "osx" } else { self.platform.os().name() };
        [name, if self.environment_kind == EnvironmentKind::Simulator && !as_device { "sim" } else { "" }].concat()
    }

    pub fn get_dwarf_version(self) -> u32 {
        let (major, platform) = (self.version.major, self.platform);
        if self.predates((10, 11), 9, 0) {
            2
        } else if self.predates((15, 0), 18, 11)
            || (platform == XrOs && major < 2)
            || (platform == DriverKit && major < 24)
        {
            4
        } else {
            5
        }
    }

    pub fn get_objc_runtime(self, nonfragile: bool) -> ObjCRuntime {
        let (family, version) = match self.platform {
            WatchOs => (ObjCFamily::WatchOs, self.version),
            XrOs => (ObjCFamily::Ios, triple::Triple::new(format!("arm64-apple-xros{}", self.version)).ios_version()),
            _ if self.is_ios_based() => (ObjCFamily::Ios, self.version),
            _ => (
                if nonfragile { ObjCFamily::MacOs } else { ObjCFamily::FragileMacOs },
                if self.environment_kind == EnvironmentKind::Catalyst { self.native_version } else { self.version },
            ),
        };
        ObjCRuntime { family, version }
    }
}
