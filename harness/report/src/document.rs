//! A report, apart from any format.

use compare::RichText;
use plan::Plan;

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Such as `drivecheck diff`.
    pub title: String,
    /// The outcome in one sentence, which ends a terminal report and heads a page.
    pub summary: String,
    pub severity: Severity,
    pub evidence: crate::Evidence,
    /// What was run, as labels and values.
    pub facts: Vec<(String, String)>,
    pub counts: Vec<Count>,
    pub matrix: Option<Matrix>,
    /// Empty ones are left out.
    pub sections: Vec<Section>,
    pub causes: Vec<crate::CauseReport>,
    pub remedies: Option<crate::RemedyReport>,
    pub views: Vec<View>,
    pub notes: Vec<RichText>,
}

/// How a part is colored, and what JUnit makes of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// A failure.
    Severe,
    /// A failure of less weight.
    Changed,
    /// A failure of the least weight.
    Minor,
    /// An error: the check has no verdict.
    Incomplete,
    Skipped,
    #[default]
    Good,
}

#[derive(Clone, Debug)]
pub struct Count {
    /// The released name in JSON.
    pub key: &'static str,
    pub number: usize,
    pub severity: Severity,
}

#[derive(Clone, Debug, Default)]
pub struct Section {
    pub title: String,
    pub severity: Severity,
    /// Only counted until the reader expands it.
    pub is_folded: bool,
    pub listing: Listing,
    pub items: Vec<Item>,
}

/// How the formats for people list a section's items. JSON and JUnit have every item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Listing {
    /// Long lists and long texts are cut.
    #[default]
    Abridged,
    Unabridged,
    /// Not at all, since they are under the document's causes.
    ByCause,
}

/// One change, test or finding.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub title: RichText,
    /// How many commands it concerns.
    pub commands: Option<usize>,
    /// Such as the roles of the jobs that show it.
    pub labels: Vec<String>,
    /// A command line that shows it.
    pub command: Option<String>,
    /// The files, tests or entries that it concerns. Reports for people show the first few.
    pub locations: Vec<String>,
    /// A log, a reason or a unified diff, to be escape as it is.
    pub detail: Option<String>,
    /// A position in the document's `views`.
    pub view: Option<usize>,
    /// The changes of a cause.
    pub children: Vec<Item>,
    /// Verified flags that undo it.
    pub remedy: Option<RichText>,
}

/// One command's two plans, which a page shows side by side.
#[derive(Clone, Debug)]
pub struct View {
    pub title: String,
    pub command: String,
    pub sides: [String; 2],
    /// Masked.
    pub plans: [Plan; 2],
}

/// Topics against drivers.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<Cell>)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub passed: usize,
    pub failed: usize,
    /// Skipped or refused.
    pub not_run: usize,
}

impl Document {
    pub(crate) fn list_nonempty_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| !section.items.is_empty())
    }
}

impl Count {
    /// Completes "12 ...".
    pub fn format_label(&self) -> String {
        self.key.replace('_', " ")
    }
}

impl Section {
    pub fn new(title: impl Into<String>, severity: Severity, items: impl IntoIterator<Item = Item>) -> Self {
        Self { title: title.into(), severity, items: items.into_iter().collect(), ..Self::default() }
    }

    /// Such as `Removed (3)`.
    pub(crate) fn format_title(&self) -> String {
        if self.listing == Listing::Unabridged {
            self.title.clone()
        } else {
            format!("{} ({})", self.title, self.items.len())
        }
    }

    pub fn folded(self) -> Self {
        Self { is_folded: true, ..self }
    }
}

impl Item {
    pub fn new(title: impl Into<RichText>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Such as `, 31 commands (host compile)`.
    pub(crate) fn format_scope(&self) -> String {
        let commands = self.commands.map(|number| format!(", {}", format_count(number, "command")));
        let labels = (!self.labels.is_empty()).then(|| format!(" ({})", format_first_few(&self.labels, 3)));
        commands.into_iter().chain(labels).collect()
    }
}

impl Severity {
    /// An unknown name is not a pass.
    pub(crate) fn from_name(name: &str) -> Self {
        let all = [Self::Severe, Self::Changed, Self::Minor, Self::Incomplete, Self::Skipped, Self::Good];
        all.into_iter().find(|severity| severity.name() == name).unwrap_or(Self::Incomplete)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Severe => "severe",
            Self::Changed => "changed",
            Self::Minor => "minor",
            Self::Incomplete => "unable",
            Self::Skipped => "skipped",
            Self::Good => "good",
        }
    }
}

impl Cell {
    pub(crate) fn severity(self) -> Severity {
        match self {
            Self { failed: 1.., .. } => Severity::Severe,
            Self { passed: 0, .. } => Severity::Skipped,
            _ => Severity::Good,
        }
    }

    pub(crate) fn text(self) -> String {
        let parts = [(self.failed, "failed"), (self.passed, "passed"), (self.not_run, "not run")];
        let parts = parts.iter().filter(|(number, _)| *number > 0).map(|(number, label)| format!("{number} {label}"));
        parts.collect::<Vec<_>>().join(", ")
    }
}

/// Such as `1 command` or `3,000 commands`.
pub fn format_count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", format_number(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn format_number(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", format_number(number / 1000), number % 1000) }
}

pub(crate) fn format_first_few(texts: &[String], limit: usize) -> String {
    match texts.len().checked_sub(limit) {
        Some(more @ 1..) => format!("{}, and {} more", texts[..limit].join(", "), format_number(more)),
        _ => texts.join(", "),
    }
}
