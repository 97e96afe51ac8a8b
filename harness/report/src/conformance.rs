//! The report of a conformance run, on one driver or several.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use compare::RichText;
use conform::conformance::{CauseGroup, Check, CheckStatus, DriverResults, Part};
use conform::shard::Shard;
use plan::shell;

use crate::document::format_number;
use crate::{Cell, Count, Document, Evidence, Item, Matrix, Section, Severity, format_count};

/// With more failed checks than this, a terminal report shows their causes and folds their logs.
const MAX_UNFOLDED_FAILURES: usize = 3;
const MAX_FINDINGS_PER_CAUSE: usize = 2;

/// Each status, with the key of its count, the title of its section and its severity.
const LISTINGS: [(CheckStatus, &str, &str, Severity); 10] = [
    (CheckStatus::Failed, "failed", "Failed", Severity::Severe),
    (CheckStatus::Refused, "refused", "Refused: the reference does not model these", Severity::Changed),
    (CheckStatus::Unresolved, "unresolved", "Could not be checked", Severity::Incomplete),
    (CheckStatus::HasUpstreamBug, "failed_as_expected", "Upstream bugs that the driver has", Severity::Skipped),
    (
        CheckStatus::FixesUpstreamBug,
        "fixed",
        "Upstream bugs that the driver fixes or has a backport for",
        Severity::Good,
    ),
    (CheckStatus::ExpectedFailure, "failed_as_expected", "Failed as expected", Severity::Skipped),
    (CheckStatus::Waived, "waived", "Waived", Severity::Skipped),
    (CheckStatus::Unsupported, "unsupported", "Declared unsupported", Severity::Skipped),
    (CheckStatus::Skipped, "skipped", "Skipped", Severity::Skipped),
    (CheckStatus::Passed, "passed", "Passed", Severity::Good),
];

/// `suite_directory` is `None` for the built-in suite.
pub fn create_document(results: &[DriverResults], suite_directory: Option<&Path>, shard: Shard) -> Document {
    let checks = || results.iter().flat_map(|driver| &driver.checks);
    let counts = count_checks(checks());
    let seconds: f64 = results.iter().map(|driver| driver.elapsed.as_secs_f64()).sum();
    let cause_count: usize = results.iter().map(|driver| driver.causes.len()).sum();
    let causes = if cause_count > 0 {
        format!(" The failures have {}.", format_count(cause_count, "cause"))
    } else {
        String::new()
    };
    let mut document = Document {
        title: "drivecheck conformance".into(),
        summary: format!(
            "{} in {seconds:.1} s: {}.{causes}",
            format_count(checks().count(), "check"),
            format_counts(&counts)
        ),
        severity: counts
            .iter()
            .filter(|count| count.number > 0 && count.severity < Severity::Skipped)
            .map(|count| count.severity)
            .min()
            .unwrap_or_default(),
        // One driver's checks are no evidence for another.
        evidence: results.iter().map(collect_evidence).min_by_key(Evidence::is_sufficient).unwrap_or_default(),
        facts: results
            .iter()
            .flat_map(list_facts)
            .chain((shard != Shard::ALL).then(|| (crate::merge::SHARD_FACT.into(), shard.to_string())))
            .collect(),
        counts,
        matrix: (results.len() > 1).then(|| create_matrix(results)),
        sections: create_sections(results),
        ..Document::default()
    };
    if let Some(idle) = results.iter().find(|driver| driver.checks.is_empty()) {
        document.summary = format!("No check ran on {}.", idle.driver_name);
    }
    document.notes.extend(
        results.iter().find(|driver| !driver.causes.is_empty()).map(|driver| format_advice(driver, suite_directory)),
    );
    document
}

fn format_advice(driver: &DriverResults, suite_directory: Option<&Path>) -> RichText {
    let has_failed_golden =
        driver.checks.iter().any(|check| check.part == Part::Goldens && check.status == CheckStatus::Failed);
    match suite_directory.filter(|_| has_failed_golden) {
        Some(directory) => {
            let goldens = directory.join("golden");
            let command =
                ["drivecheck", "golden", "bless", &goldens.to_string_lossy(), "--driver", &driver.driver_name];
            RichText::from("If the new plans are intended: ").code(shell::join(command))
        }
        None => RichText::from("To accept these and fail only on new ones, add ")
            .code("--write-waivers drivecheck-waivers.toml"),
    }
}

fn create_sections(results: &[DriverResults]) -> Vec<Section> {
    let get_suffix =
        |driver: &DriverResults| if results.len() > 1 { format!(" on {}", driver.driver_name) } else { String::new() };
    let create_section = |(status, _, title, severity): (CheckStatus, &str, &str, Severity)| {
        let list_items = |driver| {
            let checks = DriverResults::list_checks(driver, status);
            checks.map(move |check| Item {
                detail: Some(check.detail.clone()).filter(|detail| !detail.is_empty()),
                ..Item::new(check.format_name() + &get_suffix(driver))
            })
        };
        let section = Section::new(title, severity, results.iter().flat_map(list_items));
        let is_folded = match status {
            CheckStatus::Failed => section.items.len() > MAX_UNFOLDED_FAILURES,
            _ => status >= CheckStatus::ExpectedFailure,
        };
        Section { is_folded, ..section }
    };
    let causes = results
        .iter()
        .flat_map(|driver| driver.causes.iter().map(move |cause| create_cause_item(cause, &get_suffix(driver))));
    let exceeded_limits = results.iter().flat_map(|driver| &driver.exceeded_limits).map(Item::new);
    let limit_section = Section::new("Waivers whose findings have spread", Severity::Changed, exceeded_limits);
    [Section::new("Causes", Severity::Severe, causes), limit_section]
        .into_iter()
        .chain(LISTINGS.map(create_section))
        .collect()
}

fn create_cause_item(cause: &CauseGroup, suffix: &str) -> Item {
    let mut findings = Vec::from_iter(cause.finding_counts.iter().filter(|(text, _)| **text != cause.title));
    findings.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let texts: Vec<_> = findings.iter().map(|(text, _)| text.to_string()).collect();
    let mut detail = texts[..texts.len().min(MAX_FINDINGS_PER_CAUSE)].join("; ");
    if texts.len() > MAX_FINDINGS_PER_CAUSE {
        detail += &format!("; and {} more", format_number(texts.len() - MAX_FINDINGS_PER_CAUSE));
    }
    Item {
        labels: cause.check_names.iter().cloned().collect(),
        command: Some(cause.example_command.clone()).filter(|command| !command.is_empty()),
        detail: Some(detail).filter(|detail| !detail.is_empty()),
        ..Item::new(cause.title.clone().text(suffix))
    }
}

fn list_facts(driver: &DriverResults) -> Vec<(String, String)> {
    let banner = driver.banner.as_ref().map(|banner| format!(" ({banner})")).unwrap_or_default();
    let release = driver.release.map_or("unknown".into(), |release| release.to_string());
    let mut facts =
        vec![("driver".into(), format!("{}{banner}", driver.driver_name)), ("upstream release".into(), release)];
    facts.extend(crate::golden::describe_settings(&driver.cmake_settings, &driver.patch_names));
    for part in driver.checks.iter().map(|check| check.part).collect::<BTreeSet<_>>() {
        facts.push((
            part.name().into(),
            format_counts(&count_checks(driver.checks.iter().filter(|check| check.part == part))),
        ));
    }
    facts
}

/// What a driver declares unsupported was never part of the job, so it counts as neither checked nor skipped.
fn collect_evidence(driver: &DriverResults) -> Evidence {
    let skipped: Vec<_> =
        driver.list_checks(CheckStatus::Skipped).chain(driver.list_checks(CheckStatus::Refused)).collect();
    let mut reason_counts = BTreeMap::<&str, usize>::new();
    skipped.iter().for_each(|check| *reason_counts.entry(&check.detail).or_default() += 1);
    let describe_reason = |(reason, _): (&str, _)| {
        format!("{reason} If {} is based on one of those, pass --release N", driver.driver_name)
    };
    let skip_reason = reason_counts.into_iter().max_by_key(|(_, count)| *count).map(|reason| {
        if reason.0.starts_with("It is recorded for clang") { describe_reason(reason) } else { reason.0.to_owned() }
    });
    let checked_count = driver.checks.len() - skipped.len() - driver.list_checks(CheckStatus::Unsupported).count();
    Evidence { skip_reason, ..Evidence::new(checked_count, skipped.len()) }
}

fn count_checks<'a>(checks: impl Iterator<Item = &'a Check> + Clone) -> Vec<Count> {
    let mut counts = Vec::<Count>::new();
    for (status, key, _, severity) in LISTINGS {
        let number = checks.clone().filter(|check| check.status == status).count();
        match counts.iter_mut().find(|count| count.key == key) {
            Some(count) => count.number += number,
            None => counts.push(Count { key, number, severity }),
        }
    }
    counts
}

/// Such as `2 failed, 107 passed`.
fn format_counts(counts: &[Count]) -> String {
    let counts = counts.iter().filter(|count| count.number > 0);
    counts
        .map(|count| format!("{} {}", format_number(count.number), count.format_label()))
        .collect::<Vec<_>>()
        .join(", ")
}

fn create_matrix(results: &[DriverResults]) -> Matrix {
    let mut rows = BTreeMap::<(Part, &str), Vec<Cell>>::new();
    for (column, driver) in results.iter().enumerate() {
        for check in &driver.checks {
            let cell = &mut rows
                .entry((check.part, check.topic()))
                .or_insert_with(|| vec![Cell::default(); results.len()])[column];
            *match check.status {
                CheckStatus::Passed | CheckStatus::FixesUpstreamBug => &mut cell.passed,
                CheckStatus::Failed => &mut cell.failed,
                _ => &mut cell.not_run,
            } += 1;
        }
    }
    Matrix {
        columns: results.iter().map(|driver| driver.driver_name.clone()).collect(),
        rows: rows.into_iter().map(|((part, topic), cells)| (format!("{} :: {topic}", part.name()), cells)).collect(),
    }
}
