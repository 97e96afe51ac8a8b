//! The report of what changes between two drivers.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use build::NotCompared;
use compare::{Category, RichText};
use conform::diff::{CauseGroup, Depth, Diff, DriverDescription, Example, Group};
use plan::shell;

use crate::document::{format_first_few, format_number};
use crate::{
    CauseReport, Count, Document, Evidence, Item, Listing, RemedyReport, Section, Severity, View, format_count,
};

/// More plans than this make a page too heavy to open.
pub(crate) const MAX_VIEWS: usize = 200;

pub fn create_document(diff: &Diff) -> Document {
    let (severity, summary) = summarize(diff);
    let counts = [
        ("changed", diff.changed_count, Severity::Changed),
        ("same", diff.same_count, Severity::Good),
        ("not_compared", diff.not_compared.len(), Severity::Incomplete),
    ];
    let build_counts = diff.link_count.map(|link_count| {
        [
            ("links", link_count, Severity::Skipped),
            ("not_compiler_commands", diff.not_compiler_count, Severity::Skipped),
        ]
    });
    let mut document = Document {
        title: "drivecheck diff".into(),
        summary,
        severity,
        evidence: Evidence::new(diff.same_count + diff.changed_count, diff.not_compared.len()),
        facts: ["A", "B"]
            .iter()
            .zip(&diff.drivers)
            .map(|(side, driver)| (side.to_string(), describe_driver(driver)))
            .collect(),
        counts: counts
            .into_iter()
            .chain(build_counts.into_iter().flatten())
            .map(|(key, number, severity)| Count { key, number, severity })
            .collect(),
        remedies: diff.remedies.as_ref().map(|remedies| RemedyReport::new(remedies, &diff.causes)),
        notes: list_notes(diff),
        ..Document::default()
    };
    add_causes(&mut document, &diff.groups, &diff.causes, diff.drivers.clone().map(|driver| driver.name));
    if let (1, Some(group)) = (diff.command_count, diff.groups.first().filter(|_| diff.link_count.is_none())) {
        document.facts.push(("Command".into(), shell::join(&group.example.args)));
        drop_commands(&mut document);
    }
    document.sections.push(list_not_compared(&diff.not_compared));
    let stale = diff.stale_waivers.iter().map(|(location, pattern)| Item {
        locations: vec![location.clone()],
        ..Item::new(RichText::default().code(pattern).text(" matches no change"))
    });
    document.sections.push(Section::new("Stale waivers", Severity::Skipped, stale));
    document
}

pub fn describe_driver(driver: &DriverDescription) -> String {
    driver.banner.as_ref().map_or_else(|| driver.name.clone(), |banner| format!("{} ({banner})", driver.name))
}

/// Adds a section for each category of change, and a view for each command that is some change's example.
pub(crate) fn add_groups(document: &mut Document, groups: &[Group], sides: [String; 2]) {
    add_causes(document, groups, &[], sides);
}

/// As [`add_groups`]. The formats for people then list the findings under `causes` instead.
pub(crate) fn add_causes(document: &mut Document, groups: &[Group], causes: &[CauseGroup], sides: [String; 2]) {
    let mut view_indices = HashMap::new();
    let create_item = |group: &Group| Item {
        commands: Some(group.commands),
        labels: group.roles.iter().map(ToString::to_string).collect(),
        command: Some(shell::join(&group.example.args)),
        detail: group.waived.clone(),
        view: *view_indices.entry(Arc::as_ptr(&group.example)).or_insert_with(|| {
            let view = (document.views.len() < MAX_VIEWS).then(|| create_view(&group.example, &sides))??;
            document.views.push(view);
            Some(document.views.len() - 1)
        }),
        ..Item::new(group.change.to_message())
    };
    let items: Vec<_> = groups.iter().map(create_item).collect();
    let mut is_failure = vec![true; groups.len()];
    for cause in causes {
        cause.group_indices.iter().for_each(|index| is_failure[*index] = cause.is_failure);
        let mut report = CauseReport::new(cause, groups, &items);
        report.item.command = groups[cause.group_indices[0]].example.format_reproducer(&sides).or(report.item.command);
        document.causes.push(report);
    }
    let create_section = |title, severity, is_member: &dyn Fn(&Group, bool) -> bool| {
        let members = groups
            .iter()
            .zip(&is_failure)
            .zip(&items)
            .filter(|((group, is_failure), _)| is_member(group, **is_failure));
        Section::new(title, severity, members.map(|(_, item)| item.clone()))
    };
    let listing = if causes.is_empty() { Listing::Abridged } else { Listing::ByCause };
    let create_category = |category, title, severity| Section {
        listing,
        ..create_section(title, severity, &|group, is_failure| {
            is_failure && group.is_finding() && group.change.get_category() == category
        })
    };
    document.sections.extend([
        create_category(Category::Error, "New errors", Severity::Severe),
        create_category(Category::Removal, "Removed", Severity::Severe),
        create_category(Category::Alteration, "Changed", Severity::Changed),
        create_category(Category::Addition, "Added", Severity::Minor),
        create_category(Category::Rename, "Renamed", Severity::Minor).folded(),
        Section {
            listing,
            ..create_section("Not selected by --fail-on", Severity::Skipped, &|_, is_failure| !is_failure)
        },
        create_section("Reordered without effect", Severity::Good, &|group, _| {
            group.waived.is_none() && !group.change.is_finding()
        })
        .folded(),
        create_section("Waived", Severity::Skipped, &|group, _| group.waived.is_some()).folded(),
    ]);
}

/// In a report about one command, no item need name it.
pub(crate) fn drop_commands(document: &mut Document) {
    fn drop_command(item: &mut Item) {
        (item.commands, item.command) = (None, None);
        item.children.iter_mut().for_each(drop_command);
    }
    let items = document.sections.iter_mut().flat_map(|section| &mut section.items);
    items.chain(document.causes.iter_mut().map(|cause| &mut cause.item)).for_each(drop_command);
}

pub(crate) fn create_view(example: &Example, sides: &[String; 2]) -> Option<View> {
    let plans = example.plans.clone()?;
    Some(View { title: example.name.clone(), command: shell::join(&example.args), sides: sides.clone(), plans })
}

pub(crate) fn list_not_compared(entries: &[NotCompared]) -> Section {
    let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for entry in entries {
        by_reason.entry(&entry.reason).or_default().push(entry.name.clone());
    }
    let create_item = |(reason, locations): (&str, Vec<_>)| Item {
        commands: Some(locations.len()),
        locations,
        ..Item::new(RichText::parse(reason))
    };
    Section::new("Not compared", Severity::Incomplete, by_reason.into_iter().map(create_item))
}

fn summarize(diff: &Diff) -> (Severity, String) {
    let finding_count = diff.groups.iter().filter(|group| group.is_finding()).count();
    let unwaived = if diff.groups.iter().any(|group| group.waived.is_some()) { " that is not waived" } else { "" };
    let mut summary = match (finding_count, diff.same_count) {
        (1.., _) => {
            let (changed, all) = (format_number(diff.changed_count), format_count(diff.command_count, "command"));
            let extent = if diff.command_count > 1 { format!(" in {changed} of {all}") } else { String::new() };
            let selection = if diff.has_findings() { "" } else { ", none in a class of --fail-on" };
            format!(
                "{}{extent}, from {}{selection}",
                format_count(finding_count, "change"),
                format_count(diff.causes.len(), "cause")
            )
        }
        (0, 0) => "No command was compared".into(),
        (0, same_count) => format!("No change{unwaived} in {}", format_count(same_count, "command")),
    };
    if !diff.not_compared.is_empty() {
        summary += &format!("; {} could not be compared", format_number(diff.not_compared.len()));
    }
    let severity = match diff.has_findings() {
        true => Severity::Severe,
        false if diff.not_compared.is_empty() && diff.command_count > 0 => Severity::Good,
        false => Severity::Incomplete,
    };
    (severity, summary + ".")
}

fn list_notes(diff: &Diff) -> Vec<RichText> {
    let mut notes: Vec<RichText> = Vec::new();
    let masks: Vec<_> = diff.masks.iter().map(|mask| mask.name()).collect();
    notes.extend((!masks.is_empty()).then(|| RichText::parse(&format!("Masked: {}.", masks.join(", ")))));
    let mut add_count = |count, noun, sentence: &str| {
        notes.extend((count > 0).then(|| sentence.replace("{}", &format_count(count, noun)).into()))
    };
    add_count(
        diff.inferred_count,
        "command",
        "Not planned: {} with the same flags as two that were. --exhaustive plans every command.",
    );
    add_count(diff.stand_in_count, "command", "Empty files stood in for absent ones in {}.");
    add_count(diff.not_compiler_count, "command", "Skipped as not compiler commands: {}.");
    match diff.compiled_configurations {
        (count, Depth::Deep) => {
            add_count(count, "configuration", "Macros, module flags, attributes and warnings were compared in {}.")
        }
        (count, _) => add_count(count, "configuration", "B compiled an empty file in {}."),
    }
    let flags: Vec<_> =
        diff.rejected_flags.iter().map(|(flag, count)| format!("{flag} ({})", format_number(*count))).collect();
    notes.extend((!flags.is_empty()).then(|| {
        RichText::from("Left out, since both drivers reject them as unknown or unsupported: ")
            .code(format_first_few(&flags, 20))
    }));
    notes.extend(
        diff.caveats
            .iter()
            .map(|(caveat, count)| format!("Not checked in {}: {caveat}.", format_count(*count, "command")).into()),
    );
    notes.extend((diff.link_count == Some(0)).then(|| {
        "No link was seen, and links are where most changes are. --build and `drivecheck record` include them.".into()
    }));
    notes
}
