//! A RISC-V instruction set: its extensions, what they imply and which of them conflict.

use std::fmt;

use release::{Behavior, Behaviors};

use super::Tables;
use crate::set::Set;

pub struct Extension {
    pub name: &'static str,
    pub version: (u32, u32),
    pub experimental: bool,
    pub on: &'static str,
    pub off: &'static str,
    pub implies: Set,
}

pub struct Profile {
    pub name: &'static str,
    pub experimental: bool,
    pub isa: &'static str,
}

/// A valid ISA string with all that it implies. It prints in canonical form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa {
    /// 32 or 64.
    pub width: u32,
    pub(crate) set: Set,
    pub(super) behaviors: Behaviors,
}

/// Names for a group of extensions, which are present whenever the whole group is.
const GROUPS: [&str; 11] = ["a", "b", "zk", "zkn", "zks", "zvkn", "zvknc", "zvkng", "zvks", "zvksc", "zvksg"];
/// These take the encodings of the compressed double-precision loads and stores.
const ZCD_OVERLAPS: [&str; 6] = ["zcmt", "zcmp", "xqccmp", "xqccmt", "xqciac", "xqcicm"];

impl Isa {
    pub(super) fn tables(self) -> &'static Tables {
        Tables::of(self.behaviors.release())
    }

    /// Returns whether the extension was added.
    pub(super) fn insert(&mut self, name: &str) -> bool {
        self.tables().find_extension(name).is_some_and(|index| self.set.insert(index))
    }
    pub fn extensions(self) -> impl Iterator<Item = &'static str> {
        self.rows().map(|row| row.name)
    }

    pub fn has(self, name: &str) -> bool {
        self.tables().find_extension(name).is_some_and(|index| self.set.contains(index))
    }

    pub(crate) fn rows(self) -> impl Iterator<Item = &'static Extension> {
        self.set.iter().map(move |index| &self.tables().extensions[index])
    }

    pub fn default_abi(self) -> String {
        let suffix = ["e", "d", "f"].into_iter().find(|name| self.has(name)).unwrap_or_default();
        [if self.width == 32 { "ilp32" } else { "lp64" }, suffix].concat()
    }

    /// The least length of a vector register in bits, or 0.
    pub fn minimum_vector_length(self) -> u32 {
        let lengths = self.extensions().filter_map(|name| name.strip_prefix("zvl")?.strip_suffix('b')?.parse().ok());
        lengths.max().unwrap_or(0)
    }

    pub(super) fn completed(mut self) -> Result<Self, String> {
        self.set.iter().for_each(|position| self.imply(position));
        self.complete_compressed();
        if let Some(index) = self.tables().find_extension("i").filter(|_| self.has("e")) {
            self.set.remove(index);
        }
        let later_groups = ["xqci", "xsfmm32a"].into_iter().filter(|_| self.behaviors.has(Behavior::RiscvBaseY));
        let groups: Vec<_> = GROUPS.into_iter().chain(later_groups).collect();
        while let Some(group) = groups.iter().find(|group| self.has_parts_of(group) && !self.has(group)) {
            self.insert(group);
        }
        self.check()?;
        Ok(self)
    }

    fn has_parts_of(self, group: &str) -> bool {
        let parts = self.tables().find_extension(group).map(|index| self.tables().extensions[index].implies);
        parts.is_some_and(|parts| parts.iter().all(|part| self.set.contains(part)))
    }

    fn imply(&mut self, position: usize) {
        for implied in self.tables().extensions[position].implies.iter() {
            if self.set.insert(implied) {
                self.imply(implied);
            }
        }
    }

    fn complete_compressed(&mut self) {
        // The base `y` reuses the encodings of `zcf` on rv32 and of `zcd` on rv64.
        let (has_y, is_32_bit) = (self.has("y"), self.width == 32);
        let has_singles = is_32_bit && self.has("f") && !has_y;
        let has_doubles = self.has("d") && (is_32_bit || !has_y);
        if has_doubles && self.has("c") {
            self.insert("zcd");
        }
        if has_singles && (self.has("c") || self.has("zce")) {
            self.insert("zcf");
        }
        let covers_singles = !has_singles || self.has("zcf");
        if covers_singles && self.has("zca") && (!has_doubles || self.has("zcd")) {
            self.insert("c");
        }
        if covers_singles && (is_32_bit || !has_y) && self.has_parts_of("zce") {
            self.insert("zce");
        }
    }

    fn check(self) -> Result<(), String> {
        let has = |name: &str| self.has(name);
        let exclusive = |first: &str, second: &str| match has(first) && has(second) {
            true => Err(format!("'{first}' and '{second}' extensions are incompatible")),
            false => Ok(()),
        };
        let require_rv32 = |name: &str| match self.width != 32 && has(name) {
            true => Err(format!("'{name}' is only supported for 'rv32'")),
            false => Ok(()),
        };
        let require_rv32_for_xqci =
            || self.extensions().filter(|name| name.starts_with("xqci")).try_for_each(require_rv32);
        exclusive("f", "zfinx")?;
        if has("zvl32b") && !has("zve32x") {
            return Err("'zvl*b' requires 'v' or 'zve*' extension to also be specified".into());
        }
        if has("xsfvfbfexp16e") && !has("zvfbfmin") && !has("zvfbfa") {
            return Err("'xsfvfbfexp16e' requires 'zvfbfmin' or 'zvfbfa' extension to also be specified".into());
        }
        if self.behaviors.has(Behavior::RiscvBaseY) {
            ZCD_OVERLAPS.into_iter().try_for_each(|overlap| exclusive(overlap, "zcd"))?;
            ["zcf", "zclsd", "zilsd", "xwchc"].into_iter().try_for_each(require_rv32)?;
            require_rv32_for_xqci()?;
        } else if let Some(overlap) = ZCD_OVERLAPS.into_iter().find(|overlap| has("zcd") && has(overlap)) {
            let other = if has("c") { "c" } else { "zcd" };
            return Err(format!(
                "'{overlap}' extension is incompatible with '{other}' extension when 'd' extension is enabled"
            ));
        }
        require_rv32("zcf")?;
        require_rv32("xwchc")?;
        exclusive("d", "xwchc")?;
        exclusive("xwchc", "zcb")?;
        require_rv32("zclsd")?;
        exclusive("zclsd", "zcf")?;
        require_rv32("zilsd")?;
        require_rv32_for_xqci()?;
        if has("y") {
            let conflicts =
                if self.width == 32 { vec!["zclsd", "zcf"] } else { [&["zcd"], &ZCD_OVERLAPS[..]].concat() };
            if let Some(name) = conflicts.into_iter().find(|name| has(name)) {
                return Err(format!("'{name}' is incompatible with rv{}y base", self.width));
            }
        }
        exclusive("zcmp", "xqccmp")?;
        exclusive("zcmt", "xqccmt")
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "rv{}", self.width)?;
        for (index, Extension { name, version: (major, minor), .. }) in self.rows().enumerate() {
            write!(out, "{}{name}{major}p{minor}", if index == 0 { "" } else { "_" })?;
        }
        Ok(())
    }
}
