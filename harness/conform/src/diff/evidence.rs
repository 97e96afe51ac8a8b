//! Decides whether two plans show that a command was really compared.

use build::{BuildCommand, Prepared, Provenance};
use compare::{has_unread_temp_file, is_driver_output, reads_file};
use plan::{Plan, Severity};
use runner::DriverUnderTest;

/// The start of the reason for a command that both drivers reject.
pub const BOTH_REJECT: &str = "both drivers reject it: ";

/// Why equal results would prove nothing about `command`; `None` if they would. The plans are masked.
pub fn find_skip_reason(
    drivers: [&DriverUnderTest; 2],
    plans: &[Plan; 2],
    command: &BuildCommand,
    prepared: &Prepared,
) -> Option<String> {
    let source = match &command.provenance {
        Provenance::Database { source, .. } => source.as_ref(),
        _ => None,
    };
    let reads_input = |plan: &Plan| match source {
        Some(source) => reads_file(plan, source),
        None => prepared.inputs.is_empty() || prepared.inputs.iter().any(|input| reads_file(plan, input)),
    };
    let errors =
        plans.each_ref().map(|plan| plan.diagnostics().find(|diagnostic| diagnostic.severity >= Severity::Error));
    let is_accepted = |side: usize| plans[side].status == 0 && errors[side].is_none();
    let is_complete = |side: usize| {
        is_accepted(side)
            && !plans[side].jobs.is_empty()
            && reads_input(&plans[side])
            && !has_unread_temp_file(&plans[side])
    };
    let is_query = plans.iter().all(|plan| plan.jobs.is_empty() && plan.status == 0)
        && prepared.expanded_args.iter().any(|arg| is_query_flag(arg));
    let reason = match (is_complete(0), is_complete(1)) {
        (true, true) if source.is_some() || !prepared.inputs.is_empty() => return None,
        // No input is known that the jobs could be shown to read.
        (true, true) => return find_unhealthy_driver(drivers),
        // The difference is then the result, as long as both drivers work.
        (true, false) | (false, true) => return find_unhealthy_driver(drivers),
        _ if command.provenance == Provenance::Test
            && (0..2).all(|side| !is_accepted(side) || !has_unread_temp_file(&plans[side])) =>
        {
            return find_unhealthy_driver(drivers);
        }
        _ if is_query && command.provenance == Provenance::CommandLine => return find_unhealthy_driver(drivers),
        _ if let [Some(_), Some(error)] = errors => format!("{BOTH_REJECT}{}", error.text),
        _ if !plans.iter().any(|plan| is_driver_output(plan, &prepared.expanded_args)) => {
            "neither driver printed a plan".into()
        }
        _ if !is_accepted(0) && !is_accepted(1) => format!("{BOTH_REJECT}exit status {}", plans[1].status),
        _ if plans.iter().any(has_unread_temp_file) => "the plans end at a temporary file, so jobs are missing".into(),
        _ if prepared.inputs.is_empty() && source.is_none() => "no input files: neither driver plans a job".into(),
        _ => source.map_or("no job reads any of its inputs", |_| "no job reads the entry's `file`").into(),
    };
    Some(reason)
}

pub fn find_unhealthy_driver(drivers: [&DriverUnderTest; 2]) -> Option<String> {
    drivers.iter().find_map(|driver| driver.check_health().err()).map(|error| error.to_string())
}

fn is_query_flag(arg: &str) -> bool {
    const QUERIES: [&str; 6] = ["print-", "ccc-print-", "dump", "version", "help", "autocomplete"];
    ["-v", "/?"].contains(&arg)
        || (arg.starts_with(['-', '/'])
            && QUERIES.iter().any(|query| arg.trim_start_matches(['-', '/']).starts_with(query)))
}
