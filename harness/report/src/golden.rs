//! The reports of checking, blessing and reviewing goldens.

use std::path::Path;

use compare::RichText;
use conform::build_settings::BuildSettings;
use conform::diff::DriverDescription;
use conform::golden::{Comparison, State, find_unportable};
use plan::shell;

use crate::diff::{MAX_VIEWS, add_groups, create_view, describe_driver};
use crate::document::format_number;
use crate::{Count, Document, Evidence, Item, Section, Severity, format_count};

pub struct RunFacts<'a> {
    pub driver: DriverDescription,
    /// `None` for the built-in goldens.
    pub directory: Option<&'a Path>,
    pub settings: Option<&'a BuildSettings>,
}

/// How one state is counted and listed.
#[derive(Clone, Copy, PartialEq)]
struct Listing {
    count_key: &'static str,
    title: &'static str,
    severity: Severity,
    is_folded: bool,
}

impl Listing {
    const fn new(count_key: &'static str, title: &'static str, severity: Severity) -> Self {
        Self { count_key, title, severity, is_folded: false }
    }

    const fn fold(self, is_folded: bool) -> Self {
        Self { is_folded, ..self }
    }
}

/// `advice` says how to accept a mismatch.
pub fn create_check_document(comparison: &Comparison, facts: &RunFacts, advice: RichText) -> Document {
    let listings = [
        Listing::new("changed", "Goldens that differ", Severity::Changed),
        Listing::new("missing", "Commands without a golden", Severity::Severe),
        Listing::new("orphaned", "Orphans, which no commands.toml lists", Severity::Severe),
    ];
    let mut document = create_document("check", comparison, ["recorded".into(), facts.driver.name.clone()], listings);
    document.facts = facts.to_pairs();
    document.notes.extend((document.severity < Severity::Incomplete).then_some(advice));
    document
}

pub fn create_bless_document(comparison: &Comparison, facts: &RunFacts) -> Document {
    let listings = [
        Listing::new("rewritten", "Rewritten", Severity::Good).fold(true),
        Listing::new("recorded", "Recorded", Severity::Good).fold(true),
        Listing::new("removed", "Removed orphans", Severity::Good),
    ];
    let mut document = create_document("bless", comparison, ["before".into(), facts.driver.name.clone()], listings);
    document.facts = facts.to_pairs();
    document
        .notes
        .extend(find_unportable(&comparison.states).map(|(name, directory)| describe_unportable(name, directory)));
    document
}

pub fn create_review_document(comparison: &Comparison, revision: &str) -> Document {
    // The groups show what changed, so the files are only for those who want more.
    let has_groups = comparison.groups.iter().any(|group| group.is_finding());
    let listings = [
        Listing::new("changed", "Changed goldens", Severity::Changed).fold(has_groups),
        Listing::new("new", "New goldens", Severity::Minor),
        Listing::new("removed", "Removed goldens", Severity::Severe),
    ];
    let mut document = create_document("review", comparison, [revision.into(), "working tree".into()], listings);
    document.facts.push(("Base".into(), revision.into()));
    document
}

pub(crate) fn describe_unportable(name: &str, directory: &str) -> RichText {
    RichText::default()
        .code(name)
        .text(" records this machine's ")
        .code(directory)
        .text("; give its command a sysroot.")
}

/// The facts that name each CMake setting and vendor patch that was accounted for.
pub(crate) fn describe_settings(
    cmake_settings: &[String],
    patch_names: &[&str],
) -> impl Iterator<Item = (String, String)> {
    let facts = [("CMake settings", cmake_settings.join(", ")), ("vendor patches", patch_names.join(", "))];
    facts.into_iter().filter(|(_, value)| !value.is_empty()).map(|(label, value)| (label.into(), value))
}

impl RunFacts<'_> {
    fn to_pairs(&self) -> Vec<(String, String)> {
        let directory = self.directory.map_or("built in".into(), |directory| directory.display().to_string());
        let settings = self
            .settings
            .iter()
            .flat_map(|settings| describe_settings(&settings.cmake_settings, &settings.patch_names));
        [("Driver".into(), describe_driver(&self.driver)), ("Goldens".into(), directory)]
            .into_iter()
            .chain(settings)
            .collect()
    }
}

fn create_document(
    verb: &str,
    comparison: &Comparison,
    sides: [String; 2],
    [changed, new, orphan]: [Listing; 3],
) -> Document {
    let failed = Listing::new("without_a_plan", "The driver has no plan for these", Severity::Severe);
    let unreadable = Listing::new("unreadable", "Unreadable goldens", Severity::Incomplete);
    let skipped = Listing::new("skipped", "For other releases", Severity::Skipped).fold(true);
    let same = Listing::new("unchanged", "Unchanged", Severity::Good).fold(true);
    let get_listing = |state: &State| match state {
        State::Same => same,
        State::Changed(_) => changed,
        State::New(_) => new,
        State::Orphan(_) => orphan,
        State::Failed(_) => failed,
        State::Unreadable(_) => unreadable,
        State::Skipped(_) => skipped,
    };
    let mut document = Document { title: format!("drivecheck golden {verb}"), ..Document::default() };
    add_groups(&mut document, &comparison.groups, sides.clone());
    for listing @ Listing { count_key, title, severity, is_folded } in
        [changed, new, orphan, failed, unreadable, skipped, same]
    {
        let states = comparison.states.iter().filter(|(_, state)| get_listing(state) == listing);
        let items: Vec<_> = states.map(|(name, state)| create_item(name, state, &sides, &mut document)).collect();
        if !items.is_empty() {
            document.severity = document.severity.min(if listing == skipped { Severity::Good } else { severity });
            document.counts.push(Count { key: count_key, number: items.len(), severity });
        }
        document.sections.push(Section { is_folded, ..Section::new(title, severity, items) });
    }
    let counts: Vec<_> = document
        .counts
        .iter()
        .map(|count| format!("{} {}", format_number(count.number), count.format_label()))
        .collect();
    document.summary = match comparison.states.len() {
        0 => "There is no golden, and no command for one.".into(),
        count => format!("{}: {}.", format_count(count, "golden"), counts.join(", ")),
    };
    let skipped: Vec<_> = comparison.states.iter().filter(|(_, state)| matches!(state, State::Skipped(_))).collect();
    document.evidence = Evidence {
        skip_reason: skipped.first().map(|(_, state)| state.format_detail().trim_end().to_owned()),
        ..Evidence::new(comparison.states.len() - skipped.len(), skipped.len())
    };
    document
}

fn create_item(name: &str, state: &State, sides: &[String; 2], document: &mut Document) -> Item {
    let example = state.to_example(name);
    let views = &mut document.views;
    let view = views.iter().position(|view| view.title == name).or_else(|| {
        views.push(create_view(example.as_ref().filter(|_| views.len() < MAX_VIEWS)?, sides)?);
        Some(views.len() - 1)
    });
    let has_detail = !matches!(state, State::Same | State::New(_) | State::Orphan(_));
    Item {
        command: example.map(|example| shell::join(&example.args)),
        detail: has_detail.then(|| state.format_detail()),
        view,
        ..Item::new(RichText::default().code(name))
    }
}
