//! Sets of sanitizers, and their names.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use triple::{Arch, Triple};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sanitizers(u128);

/// In the order in which cc1 is given them.
const NAMES: &[&str] = &[
    "address",
    "pointer-compare",
    "pointer-subtract",
    "kernel-address",
    "hwaddress",
    "kernel-hwaddress",
    "memtag-stack",
    "memtag-heap",
    "memtag-globals",
    "memory",
    "kernel-memory",
    "fuzzer",
    "fuzzer-no-link",
    "type",
    "thread",
    "numerical",
    "realtime",
    "leak",
    "alignment",
    "array-bounds",
    "bool",
    "builtin",
    "enum",
    "float-cast-overflow",
    "float-divide-by-zero",
    "function",
    "integer-divide-by-zero",
    "nonnull-attribute",
    "null",
    "nullability-arg",
    "nullability-assign",
    "nullability-return",
    "object-size",
    "pointer-overflow",
    "return",
    "returns-nonnull-attribute",
    "shift-base",
    "shift-exponent",
    "signed-integer-overflow",
    "unreachable",
    "vla-bound",
    "vptr",
    "unsigned-integer-overflow",
    "unsigned-shift-base",
    "dataflow",
    "cfi-cast-strict",
    "cfi-derived-cast",
    "cfi-icall",
    "cfi-mfcall",
    "cfi-unrelated-cast",
    "cfi-nvcall",
    "cfi-vcall",
    "kcfi",
    "safe-stack",
    "shadow-call-stack",
    "implicit-unsigned-integer-truncation",
    "implicit-signed-integer-truncation",
    "implicit-integer-sign-change",
    "implicit-bitfield-conversion",
    "objc-cast",
    "local-bounds",
    "scudo",
    "alloc-token",
];

const UNDEFINED: &str = "alignment bool builtin array-bounds enum float-cast-overflow integer-divide-by-zero nonnull-attribute null \
    object-size pointer-overflow return returns-nonnull-attribute shift signed-integer-overflow unreachable vla-bound function";

const GROUPS: &[(&str, &str)] = &[
    ("memtag", "memtag-stack memtag-heap memtag-globals"),
    ("nullability", "nullability-arg nullability-assign nullability-return"),
    ("shift", "shift-base shift-exponent"),
    ("cfi", "cfi-derived-cast cfi-icall cfi-mfcall cfi-unrelated-cast cfi-nvcall cfi-vcall"),
    ("undefined", UNDEFINED),
    ("undefined-trap", UNDEFINED),
    ("implicit-integer-truncation", "implicit-unsigned-integer-truncation implicit-signed-integer-truncation"),
    ("implicit-integer-arithmetic-value-change", "implicit-integer-sign-change implicit-signed-integer-truncation"),
    ("implicit-integer-conversion", "implicit-integer-truncation implicit-integer-sign-change"),
    ("implicit-conversion", "implicit-integer-conversion implicit-bitfield-conversion"),
    (
        "integer",
        "implicit-integer-conversion integer-divide-by-zero shift signed-integer-overflow unsigned-integer-overflow unsigned-shift-base",
    ),
    ("bounds", "array-bounds local-bounds"),
];

const fn same(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([], []) => true,
        ([first, left @ ..], [second, right @ ..]) => *first == *second && same(left, right),
        _ => false,
    }
}

impl Sanitizers {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << NAMES.len()) - 1);

    /// The sanitizers and groups in a list with spaces between. In a constant, a wrong name fails the build.
    pub const fn of(names: &str) -> Self {
        let (mut set, mut rest) = (0, names.as_bytes());
        while !rest.is_empty() {
            let mut length = 0;
            while length < rest.len() && rest[length] != b' ' {
                length += 1;
            }
            let (name, after) = rest.split_at(length);
            set |= Self::find(name).expect("a sanitizer's name").0;
            rest = after.trim_ascii_start();
        }
        Self(set)
    }

    const fn find(name: &[u8]) -> Option<Self> {
        let mut index = 0;
        while index < NAMES.len() {
            if same(NAMES[index].as_bytes(), name) {
                return Some(Self(1 << index));
            }
            if index < GROUPS.len() && same(GROUPS[index].0.as_bytes(), name) {
                return Some(Self::of(GROUPS[index].1));
            }
            index += 1;
        }
        None
    }

    /// What one value of `-fsanitize=` and its like stands for, and whether it is a group.
    pub fn named(name: &str) -> Option<(Self, bool)> {
        if name == "all" {
            Some((Self::ALL, true))
        } else {
            Some((Self::find(name.as_bytes())?, !NAMES.contains(&name)))
        }
    }

    pub fn groups() -> impl Iterator<Item = &'static str> {
        GROUPS.iter().map(|group| group.0)
    }

    pub const fn with(self, names: &str) -> Self {
        Self(self.0 | Self::of(names).0)
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }

    pub fn has(self, other: Self) -> bool {
        (self & other).any()
    }

    /// These if `condition` holds, or none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES.iter().enumerate().filter(move |(index, _)| self.0 >> index & 1 != 0).map(|(_, name)| *name)
    }

    /// What every toolchain supports, since it needs no runtime library of the system's.
    pub fn without_runtime(triple: &Triple) -> Self {
        const EVERYWHERE: Sanitizers = Sanitizers::of(
            "undefined cfi-derived-cast cfi-mfcall cfi-unrelated-cast cfi-nvcall cfi-vcall cfi-cast-strict float-divide-by-zero kcfi \
             unsigned-integer-overflow unsigned-shift-base implicit-conversion nullability local-bounds alloc-token",
        );
        let indirect_calls =
            triple.is_x86() || matches!(triple.arch(), Arch::Arm | Arch::Thumb | Arch::LoongArch64) || triple.is_wasm();
        let aarch64 = triple.is_aarch64() && triple.is_64_bit();
        EVERYWHERE
            | const { Self::of("cfi-icall") }.when(indirect_calls || triple.is_aarch64() || triple.is_riscv())
            | const { Self::of("shadow-call-stack") }
                .when(triple.arch() == Arch::X86_64 || aarch64 || triple.is_riscv())
            | const { Self::of("memtag") }.when(aarch64)
    }
}

impl BitOr for Sanitizers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Sanitizers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Sanitizers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Display for Sanitizers {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.names().collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_sanitizer_and_group_names() {
        let cases = [
            ("address", Some(("address", false))),
            ("kernel-address", Some(("kernel-address", false))),
            ("shift", Some(("shift-base,shift-exponent", true))),
            ("bounds", Some(("array-bounds,local-bounds", true))),
            ("Address", None),
            ("address,thread", None),
            ("", None),
        ];
        for (name, expected) in cases {
            let actual = Sanitizers::named(name).map(|(set, is_group)| (set.to_string(), is_group));
            assert_eq!(actual, expected.map(|(names, is_group)| (names.to_owned(), is_group)), "{name:?}");
        }
        assert!(Sanitizers::named("all") == Some((Sanitizers::ALL, true)));
    }
}
