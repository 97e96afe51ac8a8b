//! The predefined macros, module flags and function attributes of a configuration.

use compare::ir::{Facts, Module};
use compare::{Change, ItemKind, compare_facts};
use runner::DriverUnderTest;

use super::probe::{Action, Probe};

/// One table for each of [`KINDS`].
pub type Tables = [Facts; 3];

const KINDS: [ItemKind; 3] = [ItemKind::Macro, ItemKind::ModuleFlag, ItemKind::Attribute];
const VERSION_MACROS: [&str; 5] =
    ["__VERSION__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__", "__clang_version__"];
const FUNCTION: &str = "drivecheck_probe";

pub fn collect_facts(driver: &DriverUnderTest, probe: &Probe) -> Result<Tables, String> {
    let attribute = if probe.is_device { "__attribute__((device)) " } else { "" };
    let compile = |action| match probe.compile(driver, action, &format!("{attribute}void {FUNCTION}(void) {{}}\n"))? {
        (output, file) if output.status == 0 => Ok((output.stdout, file)),
        (output, _) => {
            Err(format!("fails: {}", output.stderr.lines().find(|line| line.contains("error")).unwrap_or("no message")))
        }
    };
    let (macros, _) = compile(Action::PrintMacros)?;
    let module = Module::parse(&compile(Action::EmitIr)?.1.ok_or("wrote no IR")?);
    let attributes = module.functions.into_iter().find(|(name, _)| name.contains(FUNCTION));
    let (_, attributes) = attributes.ok_or("wrote IR without the function that it was given")?;
    Ok([read_macros(&macros), module.flags, attributes.into_iter().flat_map(split_features).collect()])
}

pub fn compare_tables(before: &Tables, after: &Tables) -> Vec<Change> {
    KINDS
        .into_iter()
        .zip(before)
        .zip(after)
        .flat_map(|((kind, before), after)| compare_facts(kind, before, after))
        .collect()
}

fn read_macros(text: &str) -> Facts {
    let definition = |line: &str| {
        let definition = line.strip_prefix("#define ")?.trim_end();
        let name = definition.split([' ', '(']).next().filter(|name| !VERSION_MACROS.contains(name))?;
        Some((name.to_owned(), definition.to_owned()))
    };
    text.lines().filter_map(definition).collect()
}

/// The features are one long attribute, in which a change to one would be lost.
fn split_features((name, text): (String, String)) -> Vec<(String, String)> {
    let feature = |feature: &str| {
        (format!("feature {}", feature.trim_start_matches(['+', '-'])), format!("target feature {feature}"))
    };
    match text.strip_prefix("\"target-features\"=") {
        Some(list) => list.trim_matches('"').split(',').filter(|feature| *feature != "-ptx42").map(feature).collect(),
        None => vec![(name, text)],
    }
}
