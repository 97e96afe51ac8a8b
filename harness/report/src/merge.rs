//! Joins the JSON reports of a run's shards into one report.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use compare::RichText;
use conform::shard::Shard;
use fs::FileError;
use serde::Deserialize;

use crate::document::format_number;
use crate::{CauseReport, Count, Document, Evidence, Item, Listing, RemedyReport, Section, Severity, format_count};

/// The label of the fact that names a report's shard.
pub const SHARD_FACT: &str = "Shard";

#[derive(Deserialize)]
struct StoredReport {
    #[serde(rename = "version")]
    _version: conform::stored::Version,
    title: String,
    status: String,
    evidence: Evidence,
    facts: Vec<StoredFact>,
    counts: BTreeMap<String, usize>,
    sections: Vec<StoredSection>,
    causes: Vec<StoredCause>,
    remedies: Option<RemedyReport>,
    notes: Vec<String>,
}

#[derive(Deserialize)]
struct StoredFact {
    label: String,
    value: String,
}

#[derive(Deserialize)]
struct StoredSection {
    title: String,
    tone: String,
    folded: bool,
    by_cause: bool,
    items: Vec<StoredItem>,
}

#[derive(Deserialize)]
struct StoredItem {
    title: String,
    commands: Option<usize>,
    labels: Vec<String>,
    command: Option<String>,
    places: Vec<String>,
    detail: Option<String>,
}

#[derive(Deserialize)]
struct StoredCause {
    #[serde(flatten)]
    item: StoredItem,
    impact: String,
    installation: bool,
    failure: bool,
    remedy: Option<String>,
    changes: Vec<StoredItem>,
}

/// The facts that name what was tested, on which all shards must agree.
const DRIVER_FACTS: [&str; 3] = ["A", "B", "driver"];

/// The result is clean only if every shard of the run is present.
pub fn merge_reports(paths: &[PathBuf]) -> Result<Document, FileError> {
    let (mut merged, mut shards) = (Document::default(), BTreeSet::new());
    for path in paths {
        let file = std::fs::File::open(path).map_err(|error| FileError::new(path, error))?;
        let report: StoredReport = serde_json::from_reader(std::io::BufReader::new(file)).map_err(|error| {
            FileError::at(path, error.line(), format!("this is not a report from --format json: {error}"))
        })?;
        let shard =
            report.facts.iter().find(|fact| fact.label == SHARD_FACT).map_or(Ok(Shard::ALL), |fact| fact.value.parse());
        let shard: Shard = shard.map_err(|cause| FileError::new(path, cause))?;
        let facts = report
            .facts
            .iter()
            .filter(|fact| DRIVER_FACTS.contains(&&*fact.label))
            .map(|fact| (fact.label.clone(), fact.value.clone()))
            .collect();
        // A note about only some shards, such as that no link was seen, need not hold for the run.
        merged.notes.retain(|note| {
            report.notes.contains(&note.to_string())
                && !note.to_string().contains(|character: char| character.is_ascii_digit())
        });
        if shards.is_empty() {
            merged.notes = report.notes.iter().map(|note| RichText::parse(note)).collect();
            (merged.title, merged.facts) = (report.title.clone(), facts);
        } else if merged.title != report.title
            || merged.facts != facts
            || !shard.list_siblings().any(|other| shards.contains(&other))
        {
            return Err(FileError::new(path, format!("this is not a shard of the same run as {}", paths[0].display())));
        }
        if !shards.insert(shard) {
            return Err(FileError::new(path, format!("shard {shard} is given twice")));
        }
        add_report(&mut merged, report);
    }
    let missing: Vec<_> = shards
        .first()
        .into_iter()
        .flat_map(|shard| shard.list_siblings())
        .filter(|shard| !shards.contains(shard))
        .take(100)
        .map(|shard| shard.to_string())
        .collect();
    let counts = merged
        .counts
        .iter()
        .filter(|count| count.number > 0)
        .map(|count| format!("{} {}", format_number(count.number), count.format_label()));
    merged.summary = format!("{}: {}.", format_count(shards.len(), "shard"), counts.collect::<Vec<_>>().join(", "));
    if !missing.is_empty() {
        merged.severity = merged.severity.min(Severity::Incomplete);
        merged.summary += &format!(" Missing: shard {}.", missing.join(", "));
    }
    merged.sections.sort_by_key(|section| section.severity);
    Ok(merged)
}

fn add_report(merged: &mut Document, report: StoredReport) {
    let is_empty = report.evidence == Evidence::default() && report.sections.is_empty();
    merged.severity = merged.severity.min(match report.status.as_str() {
        "findings" => Severity::Severe,
        "clean" => Severity::Good,
        // With more shards than commands, some have nothing to do.
        _ if is_empty => Severity::Good,
        _ => Severity::Incomplete,
    });
    merged.evidence.checked += report.evidence.checked;
    merged.evidence.skipped += report.evidence.skipped;
    for (key, number) in report.counts {
        match merged.counts.iter_mut().find(|count| count.key == key) {
            Some(count) => count.number += number,
            None => merged.counts.push(Count { key: key.leak(), number, severity: Severity::Skipped }),
        }
    }
    for stored in report.sections {
        if !merged.sections.iter().any(|section| section.title == stored.title) {
            let listing = if stored.by_cause { Listing::ByCause } else { Listing::Abridged };
            merged.sections.push(Section {
                is_folded: stored.folded,
                listing,
                ..Section::new(&stored.title, Severity::from_name(&stored.tone), [])
            });
        }
        let section = merged.sections.iter_mut().filter(|section| section.title == stored.title);
        section.take(1).zip([stored.items]).for_each(|(section, items)| merge_items(&mut section.items, items));
    }
    report.causes.into_iter().for_each(|cause| add_cause(&mut merged.causes, cause));
    if let Some(remedies) = report.remedies {
        add_remedies(merged.remedies.get_or_insert_default(), remedies);
    }
}

fn merge_items(items: &mut Vec<Item>, added: Vec<StoredItem>) {
    let mut indices: HashMap<_, _> =
        items.iter().map(|item| (item.title.to_string(), item.detail.clone())).zip(0..).collect();
    for stored in added {
        let index = *indices.entry((stored.title.clone(), stored.detail.clone())).or_insert(items.len());
        if index == items.len() {
            items.push(Item::new(RichText::parse(&stored.title)));
        }
        merge_item(&mut items[index], stored);
    }
}

fn merge_item(item: &mut Item, stored: StoredItem) {
    item.commands = stored.commands.map(|count| count + item.commands.unwrap_or_default()).or(item.commands);
    item.command = item.command.take().or(stored.command);
    item.detail = item.detail.take().or(stored.detail);
    item.locations.extend(stored.places);
    append_new(&mut item.labels, stored.labels);
}

fn add_cause(causes: &mut Vec<CauseReport>, stored: StoredCause) {
    let impact = stored.impact.parse().unwrap_or(compare::Impact::Unknown);
    let index =
        causes.iter().position(|cause| cause.item.title.to_string() == stored.item.title).unwrap_or_else(|| {
            let item = Item::new(RichText::parse(&stored.item.title));
            causes.push(CauseReport { item, impact, is_installation: stored.installation, is_failure: false });
            causes.len() - 1
        });
    let cause = &mut causes[index];
    (cause.impact, cause.is_failure) =
        (compare::Impact::combine([cause.impact, impact]), cause.is_failure || stored.failure);
    cause.item.remedy = cause.item.remedy.take().or(stored.remedy.as_deref().map(RichText::parse));
    merge_items(&mut cause.item.children, stored.changes);
    merge_item(&mut cause.item, stored.item);
}

/// A shard verifies flags on its own commands only, so a line holds for the run only if every shard has the same.
fn add_remedies(merged: &mut RemedyReport, added: RemedyReport) {
    let is_first = merged.compile.is_empty()
        && merged.link.is_empty()
        && merged.conditional.is_empty()
        && merged.not_restorable.is_empty();
    for (line, other) in [(&mut merged.compile, added.compile), (&mut merged.link, added.link)] {
        if is_first {
            *line = other;
        } else if *line != other {
            let differing = [std::mem::take(line), other].into_iter().filter(|flags| !flags.is_empty());
            append_new(
                &mut merged.conditional,
                differing.map(|flags| crate::causes::ConditionalRemedy { cause: "a shard's commands".into(), flags }),
            );
        }
    }
    append_new(&mut merged.conditional, added.conditional);
    append_new(&mut merged.not_restorable, added.not_restorable);
}

fn append_new<T: PartialEq>(list: &mut Vec<T>, added: impl IntoIterator<Item = T>) {
    for element in added {
        if !list.contains(&element) {
            list.push(element);
        }
    }
}
