//! Turns LLVM's `Options.inc` into the option table. Help texts are left behind.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use super::Generator;

static ROW: LazyLock<Regex> = LazyLock::new(|| {
    let fields = r#"(\w+), (\w+), (\w+), (\w+), (nullptr|".*?"), ([\w |]+), ([\w |]+), (\d+),"#;
    Regex::new(&format!(r"(?m)^OPTION\((\d+)(?: /\*.*?\*/)?, \d+ /\* (.*?) \*/, {fields}"))
        .expect("the pattern is valid")
});

/// The prefix sets, by their offset in `Options.inc`, with the length of the first prefix.
const PREFIXES: &[(&str, &str, usize)] = &[
    ("0", "NoPrefix", 0),
    ("1", "Dash", 1),
    ("3", "DashOrDashes", 1),
    ("6", "Dashes", 2),
    ("8", "DashesSlashOrDash", 2),
    ("12", "SlashOrDash", 1),
];

const FLAGS: &[(&str, &str)] = &[
    ("RenderAsInput", "AS_INPUT"),
    ("RenderJoined", "JOINED"),
    ("RenderSeparate", "SEPARATE"),
    ("NoXarchOption", "NO_XARCH"),
    ("LinkerInput", "LINKER_INPUT"),
    ("NoArgumentUnused", "NEVER_UNUSED"),
    ("Unsupported", "UNSUPPORTED"),
    ("LinkOption", "LINK_OPTION"),
    ("Ignored", "IGNORED"),
    ("TargetSpecific", "TARGET_SPECIFIC"),
    ("DefaultVis", "CLANG"),
    ("CLOption", "CL"),
    ("CC1Option", "CC1"),
    ("CC1AsOption", "CC1AS"),
    ("FlangOption", "FLANG"),
    ("FC1Option", "FC1"),
    ("DXCOption", "DXC"),
];

/// One `OPTION` line. `group` and `alias` are identifiers of the same release.
#[derive(Clone)]
struct Definition {
    id: String,
    prefixes: &'static str,
    name: String,
    kind: String,
    group: String,
    alias: String,
    alias_values: String,
    flags: String,
}

fn parse_definitions(generator: &Generator) -> Result<Vec<Definition>> {
    let source = generator.header("clang/Options/Options.inc")?;
    let mut definitions = Vec::new();
    for row in ROW.captures_iter(&source) {
        let (_, [prefixes, spelling, id, kind, group, alias, values, flags, visibility, count]) = row.extract();
        let (_, prefixes, skip) = PREFIXES.iter().find(|set| set.0 == prefixes).context("unknown set of prefixes")?;
        definitions.push(Definition {
            id: id.to_owned(),
            prefixes,
            name: spelling[*skip..].to_owned(),
            kind: if kind == "MultiArg" { format!("MultiArg({count})") } else { kind.to_owned() },
            group: group.to_owned(),
            alias: alias.to_owned(),
            alias_values: if values == "nullptr" { "\"\"" } else { values }.to_owned(),
            flags: flag_names(&format!("{flags}|{visibility}")),
        });
    }
    if definitions.is_empty() {
        bail!("Options.inc contains no option in the expected format");
    }
    Ok(definitions)
}

/// The union of all releases' options, each with its flags per release. An option keeps the identifier, group and
/// alias of the oldest release that has it; a later change to its group or alias is printed, and needs a `Behavior`.
fn merge_releases(generators: &[Generator]) -> Result<Vec<(Definition, Vec<String>)>> {
    let mut merged: Vec<(Definition, Vec<String>)> = Vec::new();
    for (release_index, generator) in generators.iter().enumerate() {
        let (definitions, major) = (parse_definitions(generator)?, generator.release.major());
        let (old_count, mut row_indexes) = (merged.len(), HashMap::new());
        for definition in &definitions {
            let syntax = |row: &Definition| (row.prefixes, row.name.clone(), row.kind.clone());
            let candidates: Vec<_> = (0..old_count)
                .filter(|&index| merged[index].0.name == definition.name && merged[index].1.len() <= release_index)
                .filter(|&index| syntax(&merged[index].0) == syntax(definition))
                .collect();
            let same_id = candidates.iter().find(|&&index| merged[index].0.id == definition.id);
            let index = same_id.or(candidates.first()).copied().unwrap_or(merged.len());
            if index == merged.len() {
                let is_taken = merged[..old_count].iter().any(|(row, _)| row.id == definition.id);
                let id = if is_taken { format!("{}_v{major}", definition.id) } else { definition.id.clone() };
                merged.push((Definition { id, ..definition.clone() }, Vec::new()));
            }
            merged[index].1.resize(release_index, "0".to_owned());
            merged[index].1.push(definition.flags.clone());
            row_indexes.insert(definition.id.as_str(), index);
        }
        for definition in &definitions {
            let resolve = |id: &str| row_indexes.get(id).map_or(id.to_owned(), |&index| merged[index].0.id.clone());
            let references = (resolve(&definition.group), resolve(&definition.alias));
            let index = row_indexes[definition.id.as_str()];
            let row = &mut merged[index].0;
            if index >= old_count {
                (row.group, row.alias) = references;
            } else if (&row.group, &row.alias) != (&references.0, &references.1) {
                eprintln!("note: in clang {major}, the (group, alias) of {} is {references:?}", row.id);
            }
        }
    }
    merged.iter_mut().for_each(|(_, flags)| flags.resize(generators.len(), "0".to_owned()));
    Ok(merged)
}

pub fn generate(generators: &[Generator]) -> Result<()> {
    let (generator, merged) = (&generators[0], merge_releases(generators)?);
    let (mut ids, mut rows, mut names) = (String::new(), String::new(), Vec::new());
    for (Definition { id, prefixes, name, kind, group, alias, alias_values, .. }, flags) in &merged {
        let (id, group, alias) = (identifier(id), reference(group), reference(alias));
        let is_uniform = flags.iter().all(|other| *other == flags[0]);
        let flags = if is_uniform { format!("{}; _", flags[0]) } else { flags.join(", ") };
        writeln!(ids, "    {id},")?;
        writeln!(
            rows,
            "    row(Opt::{id}, {prefixes}, {name:?}, {kind}, {group}, {alias}, {alias_values}, [{flags}]),"
        )?;
        if *prefixes != "NoPrefix" {
            names.push((name, id));
        }
    }
    names.sort_by_key(|(name, _)| *name);
    let sorted: String = names.iter().map(|(_, id)| format!("    Opt::{id},\n")).collect();
    let count = merged.len();
    generator.write(
        "harness/options/src/generated/opt.rs",
        "Every option and option group, under clang's own identifiers.",
        &format!(
            "#[allow(non_camel_case_types, clippy::upper_case_acronyms)]\n\
             #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n#[repr(u16)]\npub enum Opt {{\n{ids}}}\n"
        ),
    )?;
    generator.write(
        "harness/options/src/generated/rows.rs",
        "The facts of each option, in the order of `Opt`, and the options in the order of their names.",
        &format!(
            "use super::opt::Opt;\nuse crate::table::Kind::*;\nuse crate::table::Prefixes::*;\n\
             use crate::table::bits::*;\nuse crate::table::{{Row, row}};\n\n\
             pub const COUNT: usize = {count};\n\n\
             #[rustfmt::skip]\npub static ROWS: [Row; COUNT] = [\n{rows}];\n\npub static BY_NAME: &[Opt] = &[\n{sorted}];\n"
        ),
    )
}

fn identifier(id: &str) -> String {
    if id == "static" { "r#static".to_owned() } else { id.to_owned() }
}

fn reference(id: &str) -> String {
    if id == "INVALID" { "None".to_owned() } else { format!("Some(Opt::{})", identifier(id)) }
}

fn flag_names(flags: &str) -> String {
    let present = |name: &str| flags.split('|').any(|flag| flag.trim() == name);
    let names: Vec<_> = FLAGS.iter().filter(|(name, _)| present(name)).map(|(_, ours)| *ours).collect();
    if names.is_empty() { "0".to_owned() } else { names.join(" | ") }
}
