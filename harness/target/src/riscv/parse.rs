//! Reads a RISC-V ISA string, such as `rv64gc_zba1p0` or `rva22u64_v`.

use release::{Behavior, Behaviors};

use super::Tables;
use super::isa::Isa;
use crate::set::Set;

impl Isa {
    /// The error is clang's reason. `experimental` allows what `-menable-experimental-extensions` does.
    pub fn parse(text: &str, experimental: bool, behaviors: Behaviors) -> Result<Self, String> {
        let has_y = behaviors.has(Behavior::RiscvBaseY);
        if !text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
            return Err("string may only contain [a-z0-9_]".into());
        }
        let (width, rest) = match text.split_at_checked(4) {
            Some(("rv32", rest)) if !rest.is_empty() => (32, rest),
            Some(("rv64", rest)) if !rest.is_empty() => (64, rest),
            _ => return Self::parse(&expand_profile(text, experimental, behaviors)?, experimental, behaviors),
        };
        let mut reader = Reader { isa: Self { width, set: Set::default(), behaviors }, experimental };
        let (base, rest) = rest.split_at(1);
        let rest = match base {
            "i" | "e" => reader.add(base, rest)?,
            "y" if has_y => {
                reader.isa.insert("i");
                reader.add(base, rest)?
            }
            "g" if rest.starts_with(is_digit) => return Err("version not supported for 'g'".into()),
            "g" => {
                ["i", "m", "a", "f", "d"].into_iter().for_each(|name| _ = reader.isa.insert(name));
                rest
            }
            _ if has_y => return Err(format!("first letter after 'rv{width}' should be 'e', 'i', 'g' or 'y'")),
            _ => return Err(format!("first letter after 'rv{width}' should be 'e', 'i' or 'g'")),
        };
        for (index, group) in rest.split('_').enumerate() {
            if group.is_empty() && index > 0 {
                return Err("extension name missing after separator '_'".into());
            }
            reader.get_group(group)?;
        }
        // These come last, so that to name them after `g` is no duplicate.
        for name in ["zicsr", "zifencei"].into_iter().filter(|_| base == "g") {
            reader.isa.insert(name);
        }
        reader.isa.completed()
    }
}

fn expand_profile(text: &str, experimental: bool, behaviors: Behaviors) -> Result<String, String> {
    let Some((profile, rest)) = Tables::of(behaviors.release())
        .profiles
        .iter()
        .find_map(|profile| Some((profile, text.strip_prefix(profile.name)?)))
    else {
        let bases = if behaviors.has(Behavior::RiscvBaseY) { "{i,e,g,y}" } else { "{i,e,g}" };
        return Err(format!("string must begin with rv32{bases}, rv64{bases}, or a supported profile name"));
    };
    if profile.experimental && !experimental {
        Err(format!("requires '-menable-experimental-extensions' for profile '{}'", profile.name))
    } else if !rest.is_empty() && !rest.starts_with('_') {
        Err("additional extensions must be after separator '_'".into())
    } else {
        Ok([profile.isa, rest].concat())
    }
}

struct Reader {
    isa: Isa,
    experimental: bool,
}

impl Reader {
    /// The text between two underscores: single letters, then at most one longer name.
    fn get_group(&mut self, mut text: &str) -> Result<(), String> {
        while let Some(first) = text.chars().next() {
            let length = match first {
                'z' | 's' | 'x' if get_name_length(text) == 1 => {
                    return Err(format!("{} name missing after '{first}'", get_kind(text)));
                }
                'z' | 's' | 'x' => get_name_length(text),
                _ if "mafdqlcbkjtpvnh".contains(first) => 1,
                _ => return Err(format!("invalid standard user-level extension '{first}'")),
            };
            text = self.add(&text[..length], &text[length..])?;
        }
        Ok(())
    }

    /// Adds the extension, and gives what follows its version in `text`.
    fn add<'a>(&mut self, name: &str, text: &'a str) -> Result<&'a str, String> {
        let (version, rest) = get_version(name, text)?;
        let position =
            self.isa.tables().find_extension(name).ok_or_else(|| format!("unsupported {} '{name}'", get_kind(name)))?;
        let row = &self.isa.tables().extensions[position];
        let as_written = || text[..text.len() - rest.len()].replace('p', ".");
        let (major, minor) = row.version;
        match version {
            _ if row.experimental && !self.experimental => {
                Err(format!("requires '-menable-experimental-extensions' for experimental extension '{name}'"))
            }
            None if row.experimental => {
                Err(format!("experimental extension requires explicit version number `{name}`"))
            }
            Some(version) if version != row.version && row.experimental => Err(format!(
                "unsupported version number {} for experimental extension '{name}' (this compiler supports {major}.{minor})",
                as_written()
            )),
            Some(version) if version != row.version => {
                Err(format!("unsupported version number {} for extension '{name}'", as_written()))
            }
            _ if !self.isa.set.insert(position) => Err(format!("duplicated {} '{name}'", get_kind(name))),
            _ => Ok(rest),
        }
    }
}

fn get_kind(name: &str) -> &'static str {
    match name.as_bytes() {
        [b's', ..] => "standard supervisor-level extension",
        [b'x', ..] => "non-standard user-level extension",
        _ => "standard user-level extension",
    }
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

/// The length of a longer name without the version at its end.
fn get_name_length(text: &str) -> usize {
    let name = text.trim_end_matches(is_digit);
    name.strip_suffix('p')
        .filter(|major| major.ends_with(is_digit))
        .map_or(name, |major| major.trim_end_matches(is_digit))
        .len()
}

fn get_leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(is_digit).len())
}

type Version = (u32, u32);

/// The `MAJOR` or `MAJORpMINOR` at the start of `text`, and the rest.
fn get_version<'a>(name: &str, text: &'a str) -> Result<(Option<Version>, &'a str), String> {
    let (major, rest) = get_leading_digits(text);
    if major.is_empty() {
        return Ok((None, text));
    }
    let (minor, rest) = rest.strip_prefix('p').map_or(("0", rest), get_leading_digits);
    if minor.is_empty() {
        return Err(format!("minor version number missing after 'p' for extension '{name}'"));
    }
    let number = |digits: &str, which| {
        digits.parse().map_err(|_| format!("Failed to parse {which} version number for extension '{name}'"))
    };
    Ok((Some((number(major, "major")?, number(minor, "minor")?)), rest))
}

#[cfg(test)]
mod tests {
    use release::Release::{V22, V23};

    use super::*;

    #[test]
    fn parses_isa_strings() {
        let incompatible_22 = "'zcmp' extension is incompatible with 'c' extension when 'd' extension is enabled";
        let cases = [
            (V22, "rv32i", Ok("rv32i2p1")),
            (V22, "rv32e", Ok("rv32e2p0")),
            (V22, "rv32i2p1m2", Ok("rv32i2p1_m2p0_zmmul1p0")),
            (V22, "rv64i_zba_zbb_zbs", Ok("rv64i2p1_b1p0_zba1p0_zbb1p0_zbs1p0")),
            (V22, "rv32ifc", Ok("rv32i2p1_f2p2_c2p0_zicsr2p0_zca1p0_zcf1p0")),
            (V22, "RV32I", Err("string may only contain [a-z0-9_]")),
            (V22, "rv32", Err("string must begin with rv32{i,e,g}, rv64{i,e,g}, or a supported profile name")),
            (V23, "rv32", Err("string must begin with rv32{i,e,g,y}, rv64{i,e,g,y}, or a supported profile name")),
            (V22, "rv32m", Err("first letter after 'rv32' should be 'e', 'i' or 'g'")),
            (V22, "rv32g2", Err("version not supported for 'g'")),
            (V22, "rv32i_", Err("extension name missing after separator '_'")),
            (V22, "rv32imm", Err("duplicated standard user-level extension 'm'")),
            (V22, "rv32i_xfoo", Err("unsupported non-standard user-level extension 'xfoo'")),
            (V22, "rv32im9p9", Err("unsupported version number 9.9 for extension 'm'")),
            (V22, "rv32im2p", Err("minor version number missing after 'p' for extension 'm'")),
            (V22, "rv32if_zfinx", Err("'f' and 'zfinx' extensions are incompatible")),
            (V22, "rv64i_zilsd", Err("'zilsd' is only supported for 'rv32'")),
            (V22, "rv64gc_zcmp", Err(incompatible_22)),
            (V23, "rv64gc_zcmp", Err("'zcmp' and 'zcd' extensions are incompatible")),
            (V22, "rva20u64v", Err("additional extensions must be after separator '_'")),
        ];
        for (release, text, expected) in cases {
            let actual = Isa::parse(text, false, Behaviors::new(release, &[])).map(|isa| isa.to_string());
            assert_eq!(actual.as_deref().map_err(String::as_str), expected, "{text} in {release:?}");
        }
    }
}
