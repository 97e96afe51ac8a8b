//! The tables of CPUs, architectures and extensions.

mod aarch64;
mod arm;
mod avr;
mod others;
mod riscv;

use anyhow::Result;
use regex::Regex;

use super::Generator;

pub fn generate(generators: &[Generator]) -> Result<()> {
    for generator in generators {
        aarch64::generate(generator)?;
        riscv::generate(generator)?;
        others::generate_amd_gpus(generator)?;
    }
    // These tables are shared by all releases; a later change to one of their rows is a `Behavior`.
    arm::generate(&generators[0])?;
    avr::generate(&generators[0])?;
    others::generate(&generators[0])
}

impl Generator {
    fn target_header(&self, name: &str) -> Result<String> {
        self.header(&format!("llvm/TargetParser/{name}"))
    }

    fn write_target(&self, name: &str, summary: &str, tables: &[String]) -> Result<()> {
        self.write(&format!("harness/target/src/generated/{name}.rs"), summary, &tables.join("\n"))
    }

    fn write_release_target(&self, name: &str, summary: &str, tables: &[String]) -> Result<()> {
        let major = self.release.major();
        self.write_target(&format!("{name}_{major}"), &format!("Release {major}: {summary}"), tables)
    }

    /// What the oracle writes to standard error, whatever its status.
    fn report(&self, arguments: &str) -> Result<String> {
        Ok(duct::cmd(&self.oracle, arguments.split(' ')).stdin_null().stderr_to_stdout().unchecked().read()?)
    }

    /// The oracle's plan for a compilation.
    fn command(&self, arguments: &str) -> Result<String> {
        self.report(&format!("-### -S -xc - {arguments}"))
    }
}

/// The groups of every match of `pattern`, in which a space stands for any white space.
pub(super) fn rows<'a, const N: usize>(text: &'a str, pattern: &str) -> Result<Vec<[&'a str; N]>> {
    let rows: Vec<_> =
        Regex::new(&pattern.replace(' ', r"\s*"))?.captures_iter(text).map(|found| found.extract().1).collect();
    anyhow::ensure!(!rows.is_empty(), "nothing matches {pattern}");
    Ok(rows)
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
}

/// The positions in `all` of those of `names` that it holds.
fn positions<'a>(all: &[&str], names: impl IntoIterator<Item = &'a str>) -> Vec<usize> {
    names.into_iter().filter_map(|name| all.iter().position(|&own| own == name)).collect()
}

fn set(positions: &[usize]) -> String {
    format!("Set::of(&{positions:?})")
}

/// A static slice of `kind` with a row on each line.
pub(super) fn table(name: &str, kind: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("    {row},\n")).collect();
    format!("#[rustfmt::skip]\npub static {name}: &[{kind}] = &[\n{rows}];\n")
}
