//! NVIDIA's GPUs, and the CUDA releases that support them.

use std::fmt;

/// Ten times the major version, plus the minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CudaVersion(pub u32);

/// Each release that clang knows, with its version of PTX.
const RELEASES: &[(u32, u32)] = &[
    (70, 42),
    (75, 42),
    (80, 42),
    (90, 60),
    (91, 61),
    (92, 61),
    (100, 63),
    (101, 64),
    (102, 65),
    (110, 70),
    (111, 71),
    (112, 72),
    (113, 73),
    (114, 74),
    (115, 75),
    (116, 76),
    (117, 77),
    (118, 78),
    (120, 80),
    (121, 81),
    (122, 82),
    (123, 83),
    (124, 84),
    (125, 85),
    (126, 85),
    (128, 87),
    (129, 88),
];

impl CudaVersion {
    pub const LATEST: Self = Self(129);
    /// Any release after [`Self::LATEST`].
    pub const NEW: Self = Self(u32::MAX);

    /// From the value of `CUDA_VERSION`.
    pub fn from_header(value: u32, knows_cuda_13: bool) -> Self {
        match value / 1000 * 10 + (value % 1000 / 10).min(9) {
            119 => Self(120),
            127 => Self(128),
            release @ 130..=132 if knows_cuda_13 => Self(release),
            130.. => Self::NEW,
            release => Self(RELEASES.iter().rfind(|row| row.0 <= release).map_or(70, |row| row.0)),
        }
    }

    pub fn get_ptx(release: Option<Self>, knows_cuda_13: bool) -> Option<u32> {
        match release {
            None if knows_cuda_13 => None,
            Some(Self(75)) if knows_cuda_13 => Some(43),
            Some(Self(80)) if knows_cuda_13 => Some(50),
            Some(Self(release @ 130..=132)) => Some(release - 40),
            _ => Some(RELEASES.iter().rfind(|row| Some(Self(row.0)) <= release).map_or(42, |row| row.1)),
        }
    }
}

impl fmt::Display for CudaVersion {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::NEW { Ok(()) } else { write!(out, "{}.{}", self.0 / 10, self.0 % 10) }
    }
}

#[derive(Clone, Copy)]
pub struct Gpu<'a> {
    capability: &'a str,
    pub first: CudaVersion,
    pub last: CudaVersion,
}

const STILL: u32 = CudaVersion::NEW.0;
/// Compute capabilities, then the first and last releases that support them.
const GPUS: &[(&str, u32, u32)] = &[
    ("20 21", 70, 80),
    ("30 32", 70, 102),
    ("35 37", 70, 118),
    ("50 52 53", 70, STILL),
    ("60 61 62", 80, STILL),
    ("70", 90, STILL),
    ("72", 91, STILL),
    ("75", 100, STILL),
    ("80", 110, STILL),
    ("86", 111, STILL),
    ("87", 114, STILL),
    ("89 90", 118, STILL),
    ("90a", 120, STILL),
    ("100 100a 120 120a", 128, STILL),
    ("101 101a", 128, 129),
    ("103 103a 121 121a", 129, STILL),
    ("88 110 110a", 130, STILL),
];

impl<'a> Gpu<'a> {
    pub fn find_named(name: &'a str) -> Option<Self> {
        let capability = name.strip_prefix("sm_")?;
        let &(_, first, last) = GPUS.iter().find(|row| row.0.split(' ').any(|known| known == capability))?;
        Some(Self { capability, first: CudaVersion(first), last: CudaVersion(last) })
    }

    /// The value of `__CUDA_ARCH__`.
    pub fn number(self) -> u32 {
        self.capability.trim_end_matches('a').parse().unwrap_or(0) * 10
    }
}
