//! Checks that a driver has the same plan as an oracle.

use std::sync::LazyLock;

use compare::{NormalizedPlan, RichText};
use plan::shell;
use regex::Regex;
use runner::{DriverRunner, add_dry_run_flag, get_announced_target};

use crate::search::{CaseFailure, CaseResult, Defect, DefectKind, TestScript};

/// The parts of a message that vary between duplicates.
static VARIABLE_PART: LazyLock<Regex> = compare::pattern!(r"'[^']*'|\d[\d.]*");

struct Disagreement {
    /// Completes "the driver ...".
    predicate: String,
    detail: RichText,
    script: TestScript,
}

/// A case on which `oracle` has no plan has no verdict.
pub fn check_agreement(runner: &DriverRunner, oracle: &DriverRunner, args: &[String]) -> CaseResult {
    let actual = runner.plan(args).map_err(|failure| CaseFailure::from_plan(failure, runner, args))?;
    let expected = oracle.plan(args).map_err(|failure| match CaseFailure::from_plan(failure, oracle, args) {
        CaseFailure::Defect(_) => CaseFailure::Refused(format!("a command on which {} fails", oracle.driver.name())),
        other => other,
    })?;
    let disagreement = match (get_announced_target(&actual), get_announced_target(&expected)) {
        (Some(actual), Some(expected)) if actual != expected => Some(Disagreement {
            predicate: "reads the triple differently".into(),
            detail: RichText::default().code(actual).text(" for ").code(expected),
            script: TestScript::expect_output(&add_dry_run_flag(args), &[format!("Target: {expected}")], &[]),
        }),
        _ => {
            let (actual, expected) = (runner.normalize_plan(&actual, args), oracle.normalize_plan(&expected, args));
            let [actual_texts, expected_texts] = [&actual, &expected]
                .map(|plan| -> Vec<_> { plan.diagnostics.iter().map(|(_, text)| text.clone()).collect() });
            compare_lines(&actual_texts, &expected_texts, args)
                .or_else(|| compare_jobs(&actual, &expected, args))
                .or_else(|| compare_lines(&actual.output_lines, &expected.output_lines, args))
                .or_else(|| compare_line_order(&actual.output_lines, &expected.output_lines, args))
        }
    };
    let Some(Disagreement { predicate, detail, script }) = disagreement else { return Ok(()) };
    let signature = format!("against {}, the driver {predicate}", oracle.driver.name());
    let text = RichText::from(format!("{signature}, on ")).code(shell::join(args)).text(": ").then(detail);
    let drivers = shell::join([oracle.driver.name(), runner.driver.name()]);
    let command = format!("drivecheck diff {drivers} --{}", runner.format_args(args));
    Err(Defect { kind: DefectKind::Disagreement, signature, text, command, script }.into())
}

fn compare_lines(actual: &[String], expected: &[String], args: &[String]) -> Option<Disagreement> {
    let extra = actual.iter().find(|line| !expected.contains(line)).cloned();
    let missing = expected.iter().find(|line| extra.is_none() && !actual.contains(line)).cloned();
    let (verb, line) =
        extra.as_ref().map(|line| ("says", line)).or(missing.as_ref().map(|line| ("does not say", line)))?;
    let args = add_dry_run_flag(args);
    Some(Disagreement {
        predicate: format!("{verb} \"{}\"", VARIABLE_PART.replace_all(line, "…")),
        detail: RichText::default().code(line),
        script: match line.strip_prefix("exit status ") {
            Some(_) => TestScript::expect_success(&args, expected.last().is_some_and(|last| last == "exit status 0")),
            None => TestScript::expect_output(&args, missing.as_slice(), extra.as_slice()),
        },
    })
}

fn compare_line_order(actual: &[String], expected: &[String], args: &[String]) -> Option<Disagreement> {
    let (_, expected_line) = actual.iter().zip(expected).find(|(actual, expected)| actual != expected)?;
    Some(Disagreement {
        predicate: "orders or repeats its messages differently".into(),
        detail: RichText::default().code(expected_line),
        script: TestScript::expect_messages(&add_dry_run_flag(args), &expected[..expected.len() - 1]),
    })
}

fn compare_jobs(actual: &NormalizedPlan, expected: &NormalizedPlan, args: &[String]) -> Option<Disagreement> {
    if actual.jobs == expected.jobs {
        return None;
    }
    let (extra, missing) = (actual.list_extra_args(expected), expected.list_extra_args(actual));
    let option = actual.find_first_difference(expected);
    let (predicate, detail) = match extra.is_empty() && missing.is_empty() {
        true => ("orders its words differently".into(), RichText::default().code(option)),
        false => {
            (format!("differs at {option}"), RichText::from("it ").then(RichText::from_difference(&extra, &missing)))
        }
    };
    Some(Disagreement { predicate, detail, script: TestScript::expect_difference(args, actual, expected) })
}
