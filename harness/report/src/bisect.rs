//! The report of where, in a list of drivers, a behavior changes.

use conform::bisect::{Bisection, Difference, Step};

use crate::diff::{add_causes, describe_driver, drop_commands};
use crate::{Document, Evidence, Item, Section, Severity, format_count};

/// `description` names what was followed, such as a test's file.
pub fn create_document(Bisection(steps): &Bisection, description: &str) -> Document {
    let mut document = Document { title: "drivecheck bisect".into(), ..Document::default() };
    document.facts.push(("Asked".into(), description.into()));
    let create_item = |step: &Step| match &step.result {
        Ok(result) => Item::new(format!("{} {result}", describe_driver(&step.driver))),
        Err(reason) => Item::new(format!("{} has no result: {reason}", describe_driver(&step.driver))),
    };
    document.sections.push(Section::new("Drivers tried", Severity::Skipped, steps.iter().map(create_item)));
    steps.iter().for_each(|step| add_difference(&mut document, step, description));
    // The sort is stable, so within a class a new error comes first, and then each step in order.
    document.causes.sort_by_key(|cause| (cause.impact, !cause.item.title.to_string().starts_with("new error")));
    let unknown_count = steps.iter().filter(|step| step.result.is_err()).count();
    document.evidence = Evidence::new(steps.len() - unknown_count, unknown_count);
    let changed: Vec<_> = steps.iter().enumerate().filter(|(_, step)| step.difference.is_some()).collect();
    (document.severity, document.summary) = match changed.as_slice() {
        [(index, first), later @ ..] => {
            document.facts.push(("First changed".into(), first.driver.name.clone()));
            let mut summary = format!(
                "The first change is at {}, which {}.",
                describe_driver(&first.driver),
                first.result.as_ref().unwrap_or(&"differs")
            );
            if steps[index - 1].result.is_err() {
                summary += " The driver before it has no result, and may have changed first.";
            }
            if !later.is_empty() {
                summary += &format!(
                    " Later changes are at {}.",
                    later.iter().map(|(_, step)| &*step.driver.name).collect::<Vec<_>>().join(", ")
                );
            }
            (Severity::Changed, summary)
        }
        [] if unknown_count == 0 => {
            (Severity::Good, format!("No change over {}.", format_count(steps.len(), "driver")))
        }
        [] => (
            Severity::Incomplete,
            format!(
                "No change was seen, but {unknown_count} of {} had no result.",
                format_count(steps.len(), "driver")
            ),
        ),
    };
    document
}

fn add_difference(document: &mut Document, step: &Step, description: &str) {
    let label = format!("at {}", step.driver.name);
    match &step.difference {
        Some(Difference::Plan(diff)) => {
            let (first_section, first_cause) = (document.sections.len(), document.causes.len());
            add_causes(document, &diff.groups, &diff.causes, diff.drivers.clone().map(|driver| driver.name));
            document.causes[first_cause..].iter_mut().for_each(|cause| cause.item.labels.push(label.clone()));
            for mut section in document.sections.split_off(first_section) {
                section.items.iter_mut().for_each(|item| item.labels.push(label.clone()));
                match document.sections.iter_mut().find(|earlier| earlier.title == section.title) {
                    Some(earlier) => earlier.items.extend(section.items),
                    None => document.sections.push(section),
                }
            }
            if diff.link_count.is_none() {
                drop_commands(document);
            }
        }
        Some(Difference::Verdict(log)) => {
            let item = Item { detail: Some(log.clone()), labels: vec![label], ..Item::new(description) };
            document.sections.push(Section::new("The failure", Severity::Changed, [item]).folded());
        }
        None => {}
    }
}
