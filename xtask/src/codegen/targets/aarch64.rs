//! AArch64's extensions, architectures and CPUs.

use anyhow::{Context, Result};

use super::{Generator, identifiers, positions, rows, set, table};

pub fn generate(generator: &Generator) -> Result<()> {
    let text = generator.target_header("AArch64TargetParserDef.inc")?;
    let text = if text.contains("StrTabStorage") { inline_string_table(&text)? } else { text };
    let extensions = rows(&text, r#"\{"([^"]*)", (\{\}|"[^"]*"), AArch64::(\w+), "[^"]*", ".*", "\+([^"]+)", "-"#)?;
    let ids: Vec<_> = extensions.iter().map(|[_, _, id, _]| *id).collect();
    let dependencies = rows(&text, r"\{(AEK_\w+), (AEK_\w+)\}")?;
    let named = |list: &str| set(&positions(&ids, identifiers(list)));

    let extension_rows = extensions.iter().map(|[name, alias, id, feature]| {
        let needs = dependencies.iter().filter(|[_, later]| later == id).map(|[earlier, _]| *earlier);
        let alias = alias.trim_matches(['{', '}', '"']);
        format!(
            "Extension {{ name: {name:?}, alias: {alias:?}, on: \"+{feature}\", off: \"-{feature}\", needs: &{:?} }}",
            positions(&ids, needs)
        )
    });
    let architectures = rows(&text, r#"ArchInfo (\w+) = \{ VersionTuple\{(\d+), (\d+)\}, \w+, "(.+)", "(.+)", (.*)"#)?;
    let architecture_rows = architectures.iter().map(|[_, major, minor, name, feature, list]| {
        format!(
            "Architecture {{ name: {name:?}, feature: {feature:?}, version: ({major}, {minor}), extensions: {} }}",
            named(list)
        )
    });
    let cpus = rows(&text, r#"\{ "([^"]+)", (ARMV\w+), AArch64::ExtensionBitset\(\{([^}]*)\}"#)?;
    let cpu_rows = cpus.iter().map(|[name, architecture, list]| {
        let architecture =
            architectures.iter().position(|row| row[0] == *architecture).context("no such architecture")?;
        Ok(format!("Cpu {{ name: {name:?}, architecture: {architecture}, extensions: {} }}", named(list)))
    });
    let aliases = rows(&text, r#"\{ "([^"]+)", "([^"]+)" \}"#)?;
    generator.write_release_target(
        "aarch64",
        "AArch64's extensions, architectures and CPUs.",
        &[
            "use crate::aarch64::extensions::{Architecture, Cpu, Extension, Tables};\nuse crate::set::Set;\n".to_owned(),
            table("EXTENSIONS", "Extension", extension_rows),
            table("ARCHITECTURES", "Architecture", architecture_rows),
            table("CPUS", "Cpu", cpu_rows.collect::<Result<Vec<_>>>()?),
            table("CPU_ALIASES", "(&str, &str)", aliases.iter().map(|[alias, name]| format!("({alias:?}, {name:?})"))),
            "pub static TABLES: Tables = Tables { extensions: EXTENSIONS, architectures: ARCHITECTURES, cpus: CPUS, cpu_aliases: CPU_ALIASES };".to_owned(),
        ],
    )
}

/// Since release 23, the rows contain offsets into a string table. Rewrites them in the format of earlier releases.
fn inline_string_table(text: &str) -> Result<String> {
    let storage = text.split_once("StrTabStorage[]").context("no string table")?.1;
    let literals = rows::<1>(storage, r#"(?m)^ "(.*)"$"#)?.concat().concat();
    let storage = literals.replace("\\0", "\0").replace("\\\"", "'");
    let lookup = |offset: &str| {
        let start = offset.parse().unwrap_or(0);
        format!("{:?}", storage.get(start..).and_then(|rest| rest.split('\0').next()).unwrap_or_default())
    };
    let mut lines = Vec::new();
    for [name, alias, id, on, off] in rows(text, r"\{(\d+), (\d+), (AArch64::\w+), \d+, \d+, (\d+), (\d+)\}")? {
        lines.push(format!(
            r#"{{{}, {}, {id}, "", "", {}, {}}}"#,
            lookup(name),
            lookup(alias),
            lookup(on),
            lookup(off)
        ));
    }
    lines.extend(rows::<1>(text, r"(\{AEK_\w+, AEK_\w+\})")?.concat().into_iter().map(str::to_owned));
    let architectures = rows(text, r"(VersionTuple\{\d+, \d+\}), \w+, (\d+), (\d+), (.*)")?;
    for (index, [version, name, feature, list]) in architectures.into_iter().enumerate() {
        lines.push(format!(
            "ArchInfo ARMV{index} = {{ {version}, Profile, {}, {}, {list}",
            lookup(name),
            lookup(feature)
        ));
    }
    for [name, index, list] in rows(text, r"\{ (\d+), (\d+) /\*.*\*/, (AArch64::ExtensionBitset\(\{[^}]*\})")? {
        lines.push(format!("{{ {}, ARMV{index}, {list}", lookup(name)));
    }
    for [alias, name] in rows(text, r"(?m)^ \{(\d+), (\d+)\},$")? {
        lines.push(format!("{{ {}, {} }}", lookup(alias), lookup(name)));
    }
    Ok(lines.join("\n"))
}
