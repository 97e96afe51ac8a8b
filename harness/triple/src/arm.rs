//! The many spellings of ARM's architectures, in a triple or after `-march=`.

use crate::Arch;

/// The versions of ARM that a triple tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArmVersion {
    V4t,
    V5,
    V5te,
    V6,
    V6k,
    V6m,
    V6t2,
    V7,
    V7em,
    V7k,
    V7m,
    V7s,
    V7ve,
    /// Armv8.x-A.
    V8(u8),
    V8r,
    V8mBaseline,
    V8mMainline,
    V8_1mMainline,
    /// Armv9.x-A.
    V9(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    A,
    R,
    M,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Architecture {
    pub name: &'static str,
    pub sub_arch: Option<ArmVersion>,
    pub version: u32,
    pub profile: Option<Profile>,
}

const fn row(name: &'static str, sub_arch: Option<ArmVersion>, version: u32, profile: Option<Profile>) -> Architecture {
    Architecture { name, sub_arch, version, profile }
}

/// In the order of matching.
pub static ARCHITECTURES: &[Architecture] = &[
    row("armv4", None, 4, None),
    row("armv4t", Some(ArmVersion::V4t), 4, None),
    row("armv5t", Some(ArmVersion::V5), 5, None),
    row("armv5te", Some(ArmVersion::V5te), 5, None),
    row("armv5tej", Some(ArmVersion::V5te), 5, None),
    row("armv6", Some(ArmVersion::V6), 6, None),
    row("armv6k", Some(ArmVersion::V6k), 6, None),
    row("armv6t2", Some(ArmVersion::V6t2), 6, None),
    row("armv6kz", Some(ArmVersion::V6k), 6, None),
    row("armv6-m", Some(ArmVersion::V6m), 6, Some(Profile::M)),
    row("armv7-a", Some(ArmVersion::V7), 7, Some(Profile::A)),
    row("armv7ve", Some(ArmVersion::V7ve), 7, Some(Profile::A)),
    row("armv7-r", Some(ArmVersion::V7), 7, Some(Profile::R)),
    row("armv7-m", Some(ArmVersion::V7m), 7, Some(Profile::M)),
    row("armv7e-m", Some(ArmVersion::V7em), 7, Some(Profile::M)),
    row("armv8-a", Some(ArmVersion::V8(0)), 8, Some(Profile::A)),
    row("armv8.1-a", Some(ArmVersion::V8(1)), 8, Some(Profile::A)),
    row("armv8.2-a", Some(ArmVersion::V8(2)), 8, Some(Profile::A)),
    row("armv8.3-a", Some(ArmVersion::V8(3)), 8, Some(Profile::A)),
    row("armv8.4-a", Some(ArmVersion::V8(4)), 8, Some(Profile::A)),
    row("armv8.5-a", Some(ArmVersion::V8(5)), 8, Some(Profile::A)),
    row("armv8.6-a", Some(ArmVersion::V8(6)), 8, Some(Profile::A)),
    row("armv8.7-a", Some(ArmVersion::V8(7)), 8, Some(Profile::A)),
    row("armv8.8-a", Some(ArmVersion::V8(8)), 8, Some(Profile::A)),
    row("armv8.9-a", Some(ArmVersion::V8(9)), 8, Some(Profile::A)),
    row("armv9-a", Some(ArmVersion::V9(0)), 9, Some(Profile::A)),
    row("armv9.1-a", Some(ArmVersion::V9(1)), 9, Some(Profile::A)),
    row("armv9.2-a", Some(ArmVersion::V9(2)), 9, Some(Profile::A)),
    row("armv9.3-a", Some(ArmVersion::V9(3)), 9, Some(Profile::A)),
    row("armv9.4-a", Some(ArmVersion::V9(4)), 9, Some(Profile::A)),
    row("armv9.5-a", Some(ArmVersion::V9(5)), 9, Some(Profile::A)),
    row("armv9.6-a", Some(ArmVersion::V9(6)), 9, Some(Profile::A)),
    row("armv9.7-a", Some(ArmVersion::V9(7)), 9, Some(Profile::A)),
    row("armv8-r", Some(ArmVersion::V8r), 8, Some(Profile::R)),
    row("armv8-m.base", Some(ArmVersion::V8mBaseline), 8, Some(Profile::M)),
    row("armv8-m.main", Some(ArmVersion::V8mMainline), 8, Some(Profile::M)),
    row("armv8.1-m.main", Some(ArmVersion::V8_1mMainline), 8, Some(Profile::M)),
    row("iwmmxt", Some(ArmVersion::V5te), 5, None),
    row("iwmmxt2", Some(ArmVersion::V5te), 5, None),
    row("xscale", Some(ArmVersion::V5te), 5, None),
    row("armv7s", Some(ArmVersion::V7s), 7, None),
    row("armv7k", Some(ArmVersion::V7k), 7, Some(Profile::A)),
];

impl Architecture {
    /// LLVM takes the first architecture whose name ends with the text, so `-march=a` is Armv7-A.
    pub fn parse(text: &str) -> Option<&'static Self> {
        let name = synonym(canonical_name(text));
        if "invalid".ends_with(name) {
            return None;
        }
        ARCHITECTURES.iter().find(|row| row.name.ends_with(name) || row.is_spelled_without_hyphen(name))
    }

    fn is_spelled_without_hyphen(&self, text: &str) -> bool {
        let parts = self.name.strip_prefix("arm").and_then(|name| name.split_once('-'));
        parts.is_some_and(|(version, profile)| text.strip_prefix(version) == Some(profile))
    }
}

fn synonym(name: &str) -> &str {
    match name {
        "v5" => "v5t",
        "v5e" => "v5te",
        "v6j" => "v6",
        "v6hl" => "v6k",
        "v6sm" | "v6s-m" => "v6-m",
        "v6z" | "v6zk" => "v6kz",
        "v7" | "v7hl" | "v7l" => "v7-a",
        "v8" | "v8l" | "aarch64" | "arm64" => "v8-a",
        "v9" => "v9-a",
        _ => name,
    }
}

/// The name without its instruction set and byte order: `v7a` for `thumbebv7a`. Empty if it is malformed.
pub fn canonical_name(text: &str) -> &str {
    const PREFIXES: [&str; 8] = ["arm64_32", "arm64e", "arm64", "aarch64_32", "arm", "thumb", "aarch64_be", "aarch64"];
    let prefix = PREFIXES.into_iter().find(|prefix| text.starts_with(prefix));
    if matches!(prefix, Some("aarch64" | "aarch64_be")) && text.contains("eb") {
        return "";
    }
    let start = prefix.map_or(0, str::len);
    let rest = match text[start..].strip_prefix("eb") {
        Some(rest) if prefix.is_some() => rest,
        _ => text.strip_suffix("eb").unwrap_or(text).get(start..).unwrap_or_default(),
    };
    match rest.as_bytes() {
        [] => text,
        _ if prefix.is_none() => rest,
        [_] => rest,
        [b'v', b'0'..=b'9', ..] if !rest.contains("eb") => rest,
        _ => "",
    }
}

pub(crate) fn parse_arch(text: &str) -> Arch {
    let is_aarch64 = text.starts_with("aarch64");
    let (little, big) = match text {
        _ if is_aarch64 || text.starts_with("arm64") => (Arch::AArch64, Arch::AArch64Be),
        _ if text.starts_with("thumb") => (Arch::Thumb, Arch::ThumbEb),
        _ if text.starts_with("arm") => (Arch::Arm, Arch::ArmEb),
        _ => return Arch::Unknown,
    };
    let name = canonical_name(text);
    if name.is_empty() || (little == Arch::Thumb && (name.starts_with("v2") || name.starts_with("v3"))) {
        return Arch::Unknown;
    }
    let is_v6m = Architecture::parse(name).is_some_and(|found| found.sub_arch == Some(ArmVersion::V6m));
    let (little, big) = if is_v6m { (Arch::Thumb, Arch::ThumbEb) } else { (little, big) };
    let is_big = ["armeb", "thumbeb", "aarch64_be"].iter().any(|prefix| text.starts_with(prefix))
        || (!is_aarch64 && text.ends_with("eb"));
    if is_big { big } else { little }
}
