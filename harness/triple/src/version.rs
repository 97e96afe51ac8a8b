//! Version numbers of up to four parts.

use std::cmp::Ordering;
use std::fmt;

/// A version that prints with as many parts as it was given. Missing parts compare as zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Version {
    pub major: u32,
    pub minor: Option<u32>,
    pub subminor: Option<u32>,
    pub build: Option<u32>,
}

impl Version {
    pub const fn major(major: u32) -> Self {
        Self { major, minor: None, subminor: None, build: None }
    }

    pub const fn new(major: u32, minor: u32) -> Self {
        Self { minor: Some(minor), ..Self::major(major) }
    }

    pub const fn full(major: u32, minor: u32, subminor: u32) -> Self {
        Self { subminor: Some(subminor), ..Self::new(major, minor) }
    }

    /// Parses the whole text. Numbers wrap as they do in LLVM: the first at 32 bits, the others at 31.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = [None; 4];
        for (index, part) in text.split('.').enumerate() {
            if part.is_empty() || !part.bytes().all(|byte| byte.is_ascii_digit()) {
                return None;
            }
            let value =
                part.bytes().fold(0u32, |value, digit| value.wrapping_mul(10).wrapping_add((digit - b'0').into()));
            *parts.get_mut(index)? = Some(if index == 0 { value } else { value & (u32::MAX >> 1) });
        }
        Some(Self { major: parts[0]?, minor: parts[1], subminor: parts[2], build: parts[3] })
    }

    /// Whether every part is zero or missing.
    pub fn is_empty(self) -> bool {
        self.parts() == [0; 4]
    }

    pub fn without_build(self) -> Self {
        Self { build: None, ..self }
    }

    /// The four parts, with zero for each missing one.
    pub fn parts(self) -> [u32; 4] {
        [self.major, self.minor.unwrap_or(0), self.subminor.unwrap_or(0), self.build.unwrap_or(0)]
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Version {}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts().cmp(&other.parts())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.major)?;
        [self.minor, self.subminor, self.build].into_iter().flatten().try_for_each(|part| write!(out, ".{part}"))
    }
}
