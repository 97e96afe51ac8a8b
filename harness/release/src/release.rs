//! The modeled releases of upstream clang.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Release {
    #[default]
    V22,
    V23,
}

impl Release {
    /// Oldest first.
    pub const ALL: [Self; 2] = [Self::V22, Self::V23];

    pub fn from_major(major: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|release| release.major() == major)
    }

    /// The release of a version string such as `22.1.0`.
    pub fn from_version(version: &str) -> Option<Self> {
        Self::from_major(version.split('.').next()?.parse().ok()?)
    }

    pub const fn major(self) -> u32 {
        match self {
            Self::V22 => 22,
            Self::V23 => 23,
        }
    }

    /// The release's bit in the release mask of a generated table row.
    pub const fn mask(self) -> u8 {
        1 << self as u8
    }
}
