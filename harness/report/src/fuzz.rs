//! The report of `drivecheck fuzz`, for one run or for many that were merged.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use compare::RichText;
use conform::fuzz::{Record, SavedFinding};
use conform::search::DefectKind;

use crate::document::format_number;
use crate::{Cell, Count, Document, Evidence, Item, Matrix, Section, Severity, format_count};

const SECTION_TITLES: [(DefectKind, &str); 4] = [
    (DefectKind::Crash, "Crashes"),
    (DefectKind::Hang, "Hangs"),
    (DefectKind::Law, "Broken laws"),
    (DefectKind::Disagreement, "Disagreements"),
];

/// `test_directory` has the findings' tests.
pub fn create_document(records: &[Record], test_directory: Option<&Path>, elapsed: Option<Duration>) -> Document {
    let findings = records.iter().flat_map(|record| record.findings.iter().map(move |finding| (record, finding)));
    let (waived, open): (Vec<_>, Vec<_>) = findings.partition(|(_, finding)| finding.waiver.is_some());
    let create_item = |(record, finding): &(&Record, &SavedFinding)| Item {
        labels: Vec::from_iter((records.len() > 1).then(|| record.driver.clone())),
        ..create_finding_item(finding, test_directory.unwrap_or(Path::new("")))
    };
    let create_section = |(kind, title): (DefectKind, &str)| {
        Section::new(title, Severity::Severe, open.iter().filter(|(_, finding)| finding.kind == kind).map(create_item))
    };
    let mut sections = Vec::from(SECTION_TITLES.map(create_section));
    sections.push(Section::new("Waived", Severity::Skipped, waived.iter().map(create_item)).folded());
    let refusals = count_refusals(records);
    let create_refusal_item = |(feature, count): &(&str, usize)| Item { commands: Some(*count), ..Item::new(*feature) };
    sections.push(Section::new("Not modeled", Severity::Skipped, refusals.iter().map(create_refusal_item)).folded());

    let checked_count: usize = records.iter().map(|record| record.checked_count).sum();
    let refused_count: usize = records.iter().map(|record| record.refused_count).sum();
    let cases = format_count(checked_count, "case");
    let (severity, summary) = match open.len() {
        0 => (Severity::Good, format!("Nothing new in {cases}.")),
        count => (Severity::Severe, format!("{} in {cases}.", format_count(count, "finding"))),
    };
    let rate = |time: Duration| format_number(((checked_count + refused_count) as f64 / time.as_secs_f64()) as usize);
    let notes = [
        (refused_count > 0).then(|| {
            format!(
                "{} had no verdict, because a driver does not model them.",
                format_count(refused_count, "more case")
            )
        }),
        elapsed.map(|time| format!("{} cases a second.", rate(time))),
    ];
    let counts = [
        ("cases", checked_count, Severity::Good),
        ("refused", refused_count, Severity::Skipped),
        ("findings", open.len(), Severity::Severe),
        ("waived", waived.len(), Severity::Skipped),
    ];
    Document {
        title: "drivecheck fuzz".into(),
        summary,
        severity,
        evidence: Evidence {
            skip_reason: refusals.first().map(|(feature, _)| format!("a driver does not model {feature}")),
            ..Evidence::new(checked_count, refused_count)
        },
        facts: records.iter().map(describe_run).collect(),
        counts: counts.map(|(key, number, severity)| Count { key, number, severity }).into(),
        matrix: create_toolchain_matrix(records),
        sections,
        notes: notes.into_iter().flatten().map(RichText::from).collect(),
        ..Document::default()
    }
}

fn create_finding_item(finding: &SavedFinding, test_directory: &Path) -> Item {
    let other_commands: String = finding.other_commands.iter().map(|command| format!("and: {command}\n")).collect();
    Item {
        commands: Some(finding.count),
        command: Some(finding.command.clone()),
        locations: Vec::from_iter(finding.file.as_ref().map(|file| test_directory.join(file).display().to_string())),
        detail: Some(finding.waiver.clone().unwrap_or_else(|| other_commands + &finding.replays.join(" "))),
        ..Item::new(RichText::parse(&finding.text))
    }
}

fn describe_run(record: &Record) -> (String, String) {
    let banner = record.banner.as_ref().map(|banner| format!(" ({banner})")).unwrap_or_default();
    let options: String = record.options.iter().map(|option| format!(" {}", plan::shell::quote(option))).collect();
    let cases = format_count(record.checked_count + record.refused_count, "case");
    let Record { driver, seed, shard, .. } = record;
    (record.target.clone(), format!("{driver}{banner}{options}, seed {seed}, shard {shard}, {cases}"))
}

/// The most frequent first.
fn count_refusals(records: &[Record]) -> Vec<(&str, usize)> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (feature, count) in records.iter().flat_map(|record| &record.refusals) {
        *counts.entry(feature.split(" for target").next().unwrap_or(feature)).or_default() += count;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

fn create_toolchain_matrix(records: &[Record]) -> Option<Matrix> {
    let records: Vec<_> = records.iter().filter(|record| !record.toolchains.is_empty()).collect();
    let names: BTreeSet<_> = records.iter().flat_map(|record| record.toolchains.keys()).collect();
    let create_row = |name: &String| {
        let counts = records.iter().map(|record| record.toolchains.get(name).copied().unwrap_or_default());
        let cells = counts.map(|counts| Cell { passed: counts.passed, failed: counts.failed, not_run: counts.refused });
        (name.clone(), cells.collect())
    };
    let columns = records.iter().map(|record| record.driver.clone()).collect();
    (!records.is_empty()).then(|| Matrix { columns, rows: names.into_iter().map(create_row).collect() })
}
