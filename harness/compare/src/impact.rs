//! The classes of what a change can affect.

use std::fmt;
use std::str::FromStr;

/// In the order in which reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    Build,
    Abi,
    Security,
    Codegen,
    DebugInfo,
    Diagnostics,
    Cosmetic,
    Unknown,
}

impl Impact {
    pub const ALL: [Self; 8] = [
        Self::Build,
        Self::Abi,
        Self::Security,
        Self::Codegen,
        Self::DebugInfo,
        Self::Diagnostics,
        Self::Cosmetic,
        Self::Unknown,
    ];

    /// The name in `--fail-on` and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Build => "build",
            Self::Abi => "abi",
            Self::Security => "security",
            Self::Codegen => "codegen",
            Self::DebugInfo => "debug-info",
            Self::Diagnostics => "diagnostics",
            Self::Cosmetic => "cosmetic",
            Self::Unknown => "unknown",
        }
    }

    /// The class that stands for several. A group is cosmetic only if every member is.
    pub fn combine(impacts: impl IntoIterator<Item = Self>) -> Self {
        impacts.into_iter().min_by_key(|impact| (*impact == Self::Cosmetic, *impact)).unwrap_or(Self::Unknown)
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Impact {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|impact| impact.name() == text);
        found.ok_or_else(|| format!("`{text}` is not one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}
