//! The flags of a build for another compiler that clang rejects or ignores.

use std::collections::BTreeSet;

use build::{CompilerFamily, Prepared, Provenance, parse_each};
use compare::Change;
use options::Opt;
use plan::{Diagnostic, Plan, Severity};

/// The starts of the diagnostics for a flag that has no effect. Under `-Werror` they are errors.
const IGNORED: [&str; 4] = ["optimization flag ", "unknown warning option ", "the flag ", "ignoring '"];
const REJECTED: [&str; 5] =
    ["unknown argument", "unsupported option ", "unsupported argument ", "invalid value ", "invalid integral value "];

/// The flags of a database's command that both plans reject. One of GCC's would otherwise hide all other changes.
pub fn find_rejected_flags(plans: [&Plan; 2], args: &[String], provenance: &Provenance) -> BTreeSet<String> {
    let Provenance::Database { compiler, .. } = provenance else { return BTreeSet::new() };
    let starts =
        if *compiler == CompilerFamily::Clang { REJECTED[..1].to_vec() } else { [&REJECTED[..], &IGNORED].concat() };
    let [before, after] = plans.map(|plan| {
        let errors = plan.diagnostics().filter(|diagnostic| diagnostic.severity >= Severity::Error);
        errors
            .filter(|error| starts.iter().any(|start| error.text.starts_with(start)))
            .flat_map(|error| find_named_flags(error, args))
            .collect::<BTreeSet<_>>()
    });
    &before & &after
}

/// The findings for a command that was not written for clang. `diagnostics` are those that both drivers give.
pub fn list_unsupported_flags(
    rejected: &BTreeSet<String>,
    diagnostics: &[Diagnostic],
    prepared: &Prepared,
    provenance: &Provenance,
) -> Vec<Change> {
    let compiler = match provenance {
        Provenance::Database { compiler, .. } if *compiler != CompilerFamily::Clang => *compiler,
        _ => return Vec::new(),
    };
    let mut changes: Vec<_> = rejected.iter().cloned().map(Change::FlagRejected).collect();
    for diagnostic in diagnostics {
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| diagnostic.text.starts_with(start));
        let is_unused =
            compiler == CompilerFamily::Gcc && diagnostic.text.starts_with("argument unused during compilation");
        let create_change = match diagnostic.severity {
            Severity::Error | Severity::Fatal => Change::FlagRejected,
            Severity::Warning if starts_with_any(&IGNORED) || is_unused => Change::FlagIgnored,
            _ => continue,
        };
        changes.extend(find_named_flags(diagnostic, &prepared.expanded_args).into_iter().map(create_change));
    }
    if compiler == CompilerFamily::Gcc {
        let groups =
            [Opt::clang_ignored_f_Group, Opt::clang_ignored_m_Group, Opt::clang_ignored_gcc_optimization_f_Group];
        let ignored = parse_each(&prepared.expanded_args).into_iter().filter(|(arg, _)| arg.is(groups));
        changes.extend(ignored.map(|(_, range)| Change::FlagIgnored(prepared.expanded_args[range].join(" "))));
    }
    changes
}

/// The arguments that a diagnostic quotes, whole or as an option and its value.
fn find_named_flags(diagnostic: &Diagnostic, args: &[String]) -> Vec<String> {
    let quoted: Vec<_> =
        diagnostic.text.split("; did you mean").next().unwrap_or_default().split('\'').skip(1).step_by(2).collect();
    let is_named = |arg: &&String| match quoted[..] {
        _ if !arg.starts_with(['-', '/']) => false,
        [value, option, ..] if option.ends_with('=') => arg.starts_with(option) && arg.contains(value),
        [option, ..] if option.ends_with('=') => arg.starts_with(option),
        _ => quoted.contains(&arg.as_str()),
    };
    args.iter().filter(is_named).cloned().collect()
}
