//! The part of a report that lists changes by cause and impact, and the flags that undo them.

use std::collections::BTreeSet;

use compare::{Impact, RichText};
use conform::diff::{CauseGroup, Group, Remedies};
use plan::shell;

use crate::{Document, Item, Listing, Section, Severity};

#[derive(Clone, Debug)]
pub struct CauseReport {
    /// Its children are the changes.
    pub item: Item,
    pub impact: Impact,
    pub is_installation: bool,
    /// False if `--fail-on` does not select it.
    pub is_failure: bool,
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct RemedyReport {
    pub compile: Vec<String>,
    pub link: Vec<String>,
    /// Flags that belong only on the commands that have their cause.
    pub conditional: Vec<ConditionalRemedy>,
    /// The sentences of the changes that are left with all of these applied.
    pub not_restorable: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ConditionalRemedy {
    pub cause: String,
    pub flags: Vec<String>,
}

const MAX_LISTED_PER_CAUSE: usize = 10;

impl CauseReport {
    /// `items` has one item for each of `groups`.
    pub(crate) fn new(cause: &CauseGroup, groups: &[Group], items: &[Item]) -> Self {
        let first = &items[cause.group_indices[0]];
        let children: Vec<_> = cause.group_indices.iter().map(|index| items[*index].clone()).collect();
        let remedy = cause.remedy.as_ref().map(|remedy| {
            let removed_count =
                cause.group_indices.iter().filter(|index| remedy.removed.contains(&groups[**index].change)).count();
            let extent = if removed_count < children.len() {
                format!(" (undoes {removed_count} of {})", children.len())
            } else {
                String::new()
            };
            RichText::default().code(shell::join(&remedy.flags)).text(extent)
        });
        Self {
            item: Item { title: cause.cause.title.clone(), labels: Vec::new(), children, remedy, ..first.clone() },
            impact: cause.get_impact(),
            is_installation: cause.cause.is_installation,
            is_failure: cause.is_failure,
        }
    }

    /// A cause with one change needs no heading.
    fn to_display_item(&self) -> Item {
        let mut item = match self.item.children.as_slice() {
            [only] => Item {
                command: self.item.command.clone(),
                remedy: self.item.remedy.clone(),
                labels: [&only.labels[..], &self.item.labels].concat(),
                ..only.clone()
            },
            _ => self.item.clone(),
        };
        for child in &mut item.children {
            child.commands = child.commands.filter(|count| Some(*count) != item.commands);
        }
        item.labels.extend(self.is_installation.then(|| format!("impact: {}", self.impact)));
        item
    }
}

impl RemedyReport {
    pub(crate) fn new(remedies: &Remedies, causes: &[CauseGroup]) -> Self {
        let to_conditional = |cause: &CauseGroup| {
            let remedy = cause.remedy.as_ref().filter(|remedy| remedy.is_conditional)?;
            Some(ConditionalRemedy { cause: cause.cause.title.to_string(), flags: remedy.flags.clone() })
        };
        Self {
            compile: remedies.compile_flags.clone(),
            link: remedies.link_flags.clone(),
            conditional: causes.iter().filter_map(to_conditional).collect(),
            not_restorable: remedies.not_restorable.iter().map(|change| change.to_message().to_string()).collect(),
        }
    }

    fn create_flag_section(&self) -> Section {
        let create_line = |label: &str, flags: &[String]| match flags {
            [] => Item::new(format!("{label}: none")),
            _ => Item::new(RichText::from(format!("{label}: ")).code(shell::join(flags))),
        };
        let conditional = self.conditional.iter().map(|remedy| {
            Item::new(
                RichText::from("only where ")
                    .then(RichText::parse(&remedy.cause))
                    .text(" changed: ")
                    .code(shell::join(&remedy.flags)),
            )
        });
        let lines = [create_line("for compiles", &self.compile), create_line("for links", &self.link)];
        Section {
            listing: Listing::Unabridged,
            ..Section::new("Flags that restore A's behavior in B", Severity::Good, lines.into_iter().chain(conditional))
        }
    }

    /// A cause none of whose changes can be undone is named once.
    fn create_remainder_section(&self, causes: &[CauseReport]) -> Section {
        let (mut sentences, mut items): (BTreeSet<_>, Vec<_>) =
            (self.not_restorable.iter().cloned().collect(), Vec::new());
        for Item { title, children, .. } in
            causes.iter().map(|cause| &cause.item).filter(|item| item.children.len() > 1)
        {
            let remaining: Vec<_> = children
                .iter()
                .map(|child| child.title.to_string())
                .filter(|sentence| sentences.contains(sentence))
                .collect();
            if remaining.len() == children.len() || remaining.len() > MAX_LISTED_PER_CAUSE {
                remaining.iter().for_each(|sentence| _ = sentences.remove(sentence));
                items.push(Item::new(title.clone().text(format!(
                    ": {} of {} changes",
                    remaining.len(),
                    children.len()
                ))));
            }
        }
        items.extend(sentences.iter().map(|sentence| Item::new(RichText::parse(sentence))));
        Section::new("Not restorable by a flag", Severity::Skipped, items)
    }
}

impl Document {
    /// The sections of the formats for people. A page leads with the remedies, and a terminal ends with them.
    pub(crate) fn list_display_sections(&self, should_lead_with_remedies: bool) -> Vec<Section> {
        let create_section = |title: String, severity, is_member: &dyn Fn(&CauseReport) -> bool| {
            Section::new(
                title,
                severity,
                self.causes.iter().filter(|cause| is_member(cause)).map(CauseReport::to_display_item),
            )
        };
        let mut sections: Vec<_> = Impact::ALL
            .into_iter()
            .map(|impact| {
                let is_member = |cause: &CauseReport| cause.impact == impact && !cause.is_installation;
                let is_failure = self.causes.iter().any(|cause| is_member(cause) && cause.is_failure);
                create_section(
                    format!("Impact: {impact}"),
                    if is_failure { get_impact_severity(impact) } else { Severity::Skipped },
                    &is_member,
                )
            })
            .collect();
        sections
            .push(create_section("Installation differences".into(), Severity::Minor, &|cause| cause.is_installation));
        sections.extend(self.sections.iter().filter(|section| section.listing != Listing::ByCause).cloned());
        if let Some(remedies) = &self.remedies {
            sections.push(remedies.create_remainder_section(&self.causes));
            sections.insert(if should_lead_with_remedies { 0 } else { sections.len() }, remedies.create_flag_section());
        }
        sections.retain(|section| !section.items.is_empty());
        sections
    }

    /// The number of causes in each class that has any.
    pub(crate) fn count_impacts(&self) -> Vec<(Impact, usize, Severity)> {
        let count = |impact| {
            (impact, self.causes.iter().filter(|cause| cause.impact == impact).count(), get_impact_severity(impact))
        };
        Impact::ALL.into_iter().map(count).filter(|(_, count, _)| *count > 0).collect()
    }
}

fn get_impact_severity(impact: Impact) -> Severity {
    match impact {
        Impact::Build | Impact::Abi | Impact::Security => Severity::Severe,
        Impact::Codegen | Impact::Unknown => Severity::Changed,
        Impact::DebugInfo | Impact::Diagnostics | Impact::Cosmetic => Severity::Minor,
    }
}
