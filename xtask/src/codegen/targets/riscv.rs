//! RISC-V's extensions, profiles and CPUs.

use anyhow::Result;

use super::{Generator, positions, rows, set, table};

pub fn generate(generator: &Generator) -> Result<()> {
    let text = generator.target_header("RISCVTargetParserDef.inc")?;
    let is_after = |marker: &str, name: &str| text.find(&format!("{{\"{name}\",")) > text.find(marker);
    let mut extensions = rows(&text, r#"\{"(\w+)", \{(\d+), (\d+)\}\}"#)?;
    let alphabetical: Vec<_> = extensions.iter().map(|[name, _, _]| *name).collect();
    extensions.sort_by_key(|[name, _, _]| (rank(name), *name));
    let names: Vec<_> = extensions.iter().map(|[name, _, _]| *name).collect();
    let implications = rows(&text, r#"\{ \{"(\w+)"\}, "(\w+)"\}"#)?;

    let extension_rows = extensions.iter().map(|[name, major, minor]| {
        let experimental = is_after("SupportedExperimentalExtensions", name);
        let feature = format!("{}{name}", if experimental { "experimental-" } else { "" });
        let implied = implications.iter().filter(|[from, _]| from == name).map(|[_, to]| *to);
        format!(
            "Extension {{ name: {name:?}, version: ({major}, {minor}), experimental: {experimental}, on: \"+{feature}\", \
             off: \"-{feature}\", implies: {} }}", set(&positions(&names, implied)))
    });
    let profiles = rows(&text, r#"\{"(rv\w+)","(\w+)"\}"#)?;
    let profile_rows = profiles.iter().map(|[name, isa]| {
        format!(
            "Profile {{ name: {name:?}, experimental: {}, isa: {isa:?} }}",
            is_after("SupportedExperimentalProfiles", name)
        )
    });
    let cpus = rows(&text, r#"PROC\(\w+, \{"(.+)"\}, \{"(\w+)"\}, (\d), (\d)"#)?;
    let cpu_rows = cpus.iter().map(|[name, isa, scalar, vector]| {
        format!(
            "Cpu {{ name: {name:?}, unaligned_scalar: {}, unaligned_vector: {}, isa: {isa:?} }}",
            *scalar == "1",
            *vector == "1"
        )
    });
    generator.write_release_target(
        "riscv",
        "RISC-V's extensions in their canonical order, its profiles and its CPUs.",
        &[
            "use crate::riscv::{Cpu, Tables};\nuse crate::riscv::isa::{Extension, Profile};\nuse crate::set::Set;\n".to_owned(),
            table("EXTENSIONS", "Extension", extension_rows),
            "/// The ratified extensions by name, then the experimental ones by name.".to_owned(),
            format!("pub static ALPHABETICAL: &[usize] = &{:?};\n", positions(&names, alphabetical)),
            table("PROFILES", "Profile", profile_rows),
            table("CPUS", "Cpu", cpu_rows),
            "pub static TABLES: Tables = Tables { extensions: EXTENSIONS, alphabetical: ALPHABETICAL, profiles: PROFILES, cpus: CPUS };".to_owned(),
        ],
    )
}

/// Single letters in the order of the specification, then `z` names by their second letter, then `s`, then `x`.
fn rank(name: &str) -> (u8, usize) {
    let letter = |letter: u8| "iemafdqlcbkjtpvnh".find(char::from(letter)).unwrap_or(letter.into());
    match name.as_bytes() {
        [single] => (0, letter(*single)),
        [b'z', second, ..] => (1, letter(*second)),
        [b's', ..] => (2, 0),
        _ => (3, 0),
    }
}
