//! Tries every option and the triples of real projects, to find what one driver accepts and the next does not.

use std::collections::BTreeSet;
use std::path::Path;

use build::{BuildCommand, Entry, Provenance, add_flags};
use compare::{Change, Changes, Masks};
use options::{Kind, Opt, Visibility};
use plan::{Diagnostic, Plan, Severity, shell};
use runner::{DriverUnderTest, Invocation};

use super::comparer::{Comparison, Stages};

const MAIN_TARGETS: [&str; 4] = ["x86_64-linux-gnu", "aarch64-linux-gnu", "x86_64-windows-msvc", "arm64-apple-macos14"];
/// Only the `-m` options are tried on these too.
const MACHINE_OPTION_TARGETS: [&str; 4] =
    ["armv7-linux-gnueabihf", "riscv64-linux-gnu", "powerpc64le-linux-gnu", "wasm32-wasip1"];
const PROJECT_TRIPLES: &str = include_str!("project_triples.txt");
const SOURCE_NAME: &str = "acceptance.c";

/// `directory` receives an empty source file. A driver accepts whatever it accepts itself, so it then has no probes.
pub fn list_acceptance_probes(drivers: [&DriverUnderTest; 2], directory: &Path) -> std::io::Result<Vec<Entry>> {
    if drivers[0].command() == drivers[1].command() {
        return Ok(Vec::new());
    }
    std::fs::write(directory.join(SOURCE_NAME), "")?;
    let mut probes = Vec::new();
    for triple in PROJECT_TRIPLES.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
        probes.extend(
            [vec!["-Werror", "-c"], vec!["-Werror"]]
                .map(|flags| (triple, flags.into_iter().map(String::from).collect())),
        );
    }
    for option in list_options(drivers[0]) {
        let machine_targets = MACHINE_OPTION_TARGETS.iter().filter(|_| option[0].starts_with("-m"));
        probes.extend(
            MAIN_TARGETS.iter().chain(machine_targets).map(|target| (*target, [&option[..], &["-c".into()]].concat())),
        );
    }
    let create_entry = |(target, flags): (&str, Vec<String>)| {
        let args = [vec![format!("--target={target}")], flags, vec![SOURCE_NAME.into()]].concat();
        let variables = vec![("LLVM_DISABLE_SYMBOLIZATION".into(), "1".into())];
        let (name, invocation) =
            (shell::join(&args), Invocation { args, directory: Some(directory.to_owned()), variables });
        Entry::Command(BuildCommand { name, invocation, provenance: Provenance::AcceptanceProbe })
    };
    Ok(probes.into_iter().map(create_entry).collect())
}

/// Our table's options, and those that only `driver` lists. A joined value is `1`.
fn list_options(driver: &DriverUnderTest) -> BTreeSet<Vec<String>> {
    let known = Opt::all().filter(|opt| opt.is_visible(Visibility::Clang)).map(|opt| opt.spelling());
    let listed = driver.run(&Invocation::new(["--autocomplete=-"])).map(|output| output.stdout).unwrap_or_default();
    let listed = listed
        .lines()
        .filter_map(|line| line.split('\t').next())
        .filter(|name| !name.starts_with("-W"))
        .map(String::from);
    let add_value = |name: String| match Opt::spelled(&name, Visibility::Clang).map(Opt::kind) {
        _ if !name.starts_with('-')
            || ["gen-reproducer", "cc1", "autocomplete", "help", "###"].iter().any(|part| name.contains(part)) =>
        {
            None
        }
        Some(Kind::Flag) => Some(vec![name]),
        // A driver that lacks the option takes this value for an input, so it must be a file that exists.
        Some(Kind::Separate) => Some(vec![name, SOURCE_NAME.into()]),
        Some(Kind::Joined | Kind::CommaJoined | Kind::JoinedOrSeparate) => Some(vec![name + "1"]),
        Some(_) => None,
        None => Some(vec![if name.ends_with('=') { name + "1" } else { name }]),
    };
    known.chain(listed).filter_map(add_value).collect()
}

/// The first driver is run only if the second objects, which it seldom does.
pub fn compare_acceptance(
    drivers: [&DriverUnderTest; 2],
    masks: &Masks,
    invocation: &Invocation,
    extra_flags: &[String],
) -> (Comparison, Option<[Plan; 2]>) {
    let mut comparison = Comparison { stages: Stages { has_compile: true, has_link: false }, ..Comparison::default() };
    let mut plan_masked = |side: usize, invocation: &Invocation| {
        drivers[side]
            .plan(invocation)
            .map(|plan| masks.apply(&plan, drivers[side].identity().release(), &invocation.args, &mut comparison.masks))
    };
    let is_objection =
        |diagnostic: &&Diagnostic| diagnostic.severity >= Severity::Error || diagnostic.text.contains("deprecated");
    let after = plan_masked(1, &Invocation { args: add_flags(&invocation.args, extra_flags), ..invocation.clone() });
    let has_objection = after.as_ref().map_or_else(
        |failure| failure.is_driver_defect(),
        |plan| plan.diagnostics().any(|diagnostic| is_objection(&diagnostic)),
    );
    let before = has_objection.then(|| plan_masked(0, invocation).ok()).flatten().filter(|plan| plan.status == 0);
    let (changes, plans) = match (before, after) {
        (Some(before), Ok(after)) => {
            let was_deprecated = before.diagnostics().any(|diagnostic| is_objection(&diagnostic));
            let objections = after
                .diagnostics()
                .filter(is_objection)
                .filter(|diagnostic| diagnostic.severity >= Severity::Error || !was_deprecated);
            let changes = objections
                .take(1)
                .map(|diagnostic| Change::DiagnosticAdded(diagnostic.severity, diagnostic.text.clone()))
                .collect();
            (changes, Some([before, after]))
        }
        (Some(_), Err(failure)) => (vec![Change::Broken(failure.to_string())], None),
        (None, Err(failure)) if !failure.is_driver_defect() => {
            comparison
                .caveats
                .insert(format!("whether {} accepts an option or a triple that it refuses to plan", drivers[1].name()));
            (Vec::new(), None)
        }
        (None, _) => (Vec::new(), None),
    };
    comparison.changes = changes.into_iter().map(|change| (change, BTreeSet::new())).collect::<Changes>();
    (comparison, plans)
}
