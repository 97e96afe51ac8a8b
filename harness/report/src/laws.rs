//! The report of `drivecheck laws`.

use std::collections::BTreeMap;

use compare::RichText;
use conform::laws::{LawOutcome, LawVerdict, Violation};
use runner::DriverUnderTest;

use crate::{Count, Detail, Document, Evidence, Item, Section, Severity, format_count};

pub fn create_document(driver: &DriverUnderTest, outcomes: &[LawOutcome], detail: Detail) -> Document {
    let (mut sections, mut notes, mut facts) = (Vec::new(), Vec::new(), vec![("driver".into(), driver.name().into())]);
    facts.extend(driver.identity().banner.clone().map(|banner| ("version".into(), banner)));
    let [mut checked, mut cases, mut violations, mut waived, mut incomplete_count] = [0; 5];
    for LawOutcome { law, verdict } in outcomes {
        facts.push((law.name().into(), law.statement().into()));
        let section =
            |what: &str, severity, items: Vec<Item>| Section::new(format!("{}: {what}", law.name()), severity, items);
        match verdict {
            LawVerdict::Skipped(reason) => {
                sections.push(section("skipped", Severity::Skipped, vec![Item::new(reason)]))
            }
            LawVerdict::Incomplete(reason) => {
                incomplete_count += 1;
                sections.push(section("could not be checked", Severity::Incomplete, vec![Item::new(reason)]));
            }
            LawVerdict::Checked(report) => {
                (checked, cases) = (checked + 1, cases + report.cases);
                (violations, waived) = (violations + report.violations.len(), waived + report.waived.len());
                let open = report.violations.iter().map(|item| (item, None));
                let accepted = report.waived.iter().map(|(item, reason)| (item, Some(reason)));
                sections.push(section("violated", Severity::Severe, create_items(open, detail)));
                sections.push(section("waived", Severity::Skipped, create_items(accepted, detail)).folded());
                let class_counts = report.class_counts.iter().map(|count_class| Item {
                    detail: matches!(detail, Detail::Full)
                        .then(|| wrap_names(&Vec::from_iter(count_class.names.iter().map(String::as_str)))),
                    ..Item::new(format!(
                        "{} {}",
                        format_count(count_class.names.len(), "pair"),
                        count_class.description
                    ))
                });
                sections.push(section("classes", Severity::Good, class_counts.collect()));
                let stale = report.stale_waivers.iter().map(|(location, pattern)| {
                    Item::new(RichText::from(format!("{location}: ")).code(pattern).text(" matched nothing"))
                });
                sections.push(section("stale waivers", Severity::Skipped, stale.collect()));
                notes.extend(report.notes.iter().cloned());
            }
        }
    }
    let scope = format!("{} of {}", format_count(cases, "case"), format_count(checked, "law"));
    let (severity, summary) = match (violations, incomplete_count, checked) {
        (1.., ..) => (Severity::Severe, format!("{} in {scope}.", format_count(violations, "violation"))),
        (_, 1.., _) => {
            (Severity::Incomplete, format!("{} could not be checked.", format_count(incomplete_count, "law")))
        }
        (.., 0) => (Severity::Incomplete, "No law applies to this driver.".into()),
        _ if waived > 0 => {
            (Severity::Good, format!("No violation in {scope}, apart from {}.", format_count(waived, "waived one")))
        }
        _ => (Severity::Good, format!("No violation in {scope}.")),
    };
    let skip_reason = outcomes.iter().find_map(|outcome| match &outcome.verdict {
        LawVerdict::Skipped(reason) => Some(reason.clone()),
        _ => None,
    });
    let counts = [
        ("cases", cases, Severity::Good),
        ("violations", violations, Severity::Severe),
        ("waived", waived, Severity::Skipped),
    ];
    let counts = counts.map(|(key, number, severity)| Count { key, number, severity }).into();
    Document {
        title: "drivecheck laws".into(),
        summary,
        severity,
        facts,
        counts,
        sections,
        notes,
        evidence: Evidence { skip_reason, ..Evidence::new(checked, outcomes.len() - checked) },
        ..Document::default()
    }
}

/// An item for each heading. It names every subject, and quotes the first violations or all of them.
fn create_items<'a>(
    violations: impl Iterator<Item = (&'a Violation, Option<&'a String>)>,
    detail: Detail,
) -> Vec<Item> {
    let mut groups = BTreeMap::<String, Vec<&Violation>>::new();
    let mut alone = Vec::new();
    for (item, reason) in violations {
        if item.heading.is_empty() {
            alone.push(Item {
                command: Some(item.command.clone()),
                detail: reason.cloned(),
                ..Item::new(item.text.clone())
            });
        } else {
            let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
            groups.entry(item.heading.clone() + &reason).or_default().push(item);
        }
    }
    let item = |(heading, group): (String, Vec<&Violation>)| {
        let mut subject_names: Vec<&str> = group.iter().map(|item| item.subject_name.as_str()).collect();
        subject_names.sort_unstable();
        subject_names.dedup();
        let max_count = if matches!(detail, Detail::Full) { group.len() } else { 2 };
        let quoted = group.iter().take(max_count).map(|item| format!("{}\n", item.text));
        Item {
            command: Some(group[0].command.clone()),
            detail: Some(quoted.collect::<String>() + &wrap_names(&subject_names)),
            ..Item::new(RichText::from(format!("{heading}, {}", format_count(group.len(), "case"))))
        }
    };
    alone.into_iter().chain(groups.into_iter().map(item)).collect()
}

fn wrap_names(words: &[&str]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.len() + word.len() < 110) {
            Some(line) => line.extend([" ", word]),
            None => lines.push((*word).to_owned()),
        }
    }
    lines.join("\n")
}
