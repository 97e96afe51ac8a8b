//! What changes between two drivers, over any number of commands.

mod acceptance_sweep;
mod causes;
mod comparer;
mod corpus;
mod device_link;
mod differ;
mod evidence;
mod examples;
mod flags;
mod frontend;
mod groups;
mod remedies;
mod symlinks;

use std::collections::{BTreeMap, BTreeSet};

use build::{Database, Entry, NotCompared};
use compare::{Impact, Mask};
use fs::FileError;
use runner::DriverUnderTest;

use crate::shard::Shard;
use crate::waiver::{NewWaiver, Waivers};
pub use acceptance_sweep::list_acceptance_probes;
pub use causes::{CauseGroup, group_by_cause};
pub use corpus::list_corpus_commands;
use differ::Differ;
pub(crate) use evidence::BOTH_REJECT;
pub(crate) use groups::Groups;
pub use groups::{Example, Group};
pub use remedies::{Remedies, Remedy};

/// The commands to compare.
pub enum Commands {
    Database(Database),
    List(Vec<Entry>),
}

/// How far a comparison goes beyond the plans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Plan,
    /// Also compiles an empty file for each configuration, to see whether the frontend accepts its flags.
    #[default]
    Frontend,
    /// Also compares predefined macros, module flags, function attributes and the severity of each warning.
    Deep,
}

#[derive(Clone, Debug)]
pub struct DiffOptions {
    pub depth: Depth,
    /// Plans every command, even where others of its configuration have the same plan.
    pub is_exhaustive: bool,
    pub should_find_remedies: bool,
    pub shard: Shard,
    /// The classes of change that are failures.
    pub fail_on: BTreeSet<Impact>,
    /// The directory of the built-in corpus, which is shown as `<scratch>`.
    pub scratch_directory: Option<std::path::PathBuf>,
}

#[derive(Debug, Default)]
pub struct Diff {
    pub drivers: [DriverDescription; 2],
    pub command_count: usize,
    /// Commands that were checked, and have no finding or only waived ones.
    pub same_count: usize,
    pub changed_count: usize,
    /// `None` unless the commands are those of a build.
    pub link_count: Option<usize>,
    pub not_compiler_count: usize,
    pub groups: Vec<Group>,
    pub causes: Vec<CauseGroup>,
    pub remedies: Option<Remedies>,
    pub not_compared: Vec<NotCompared>,
    pub masks: BTreeSet<Mask>,
    /// How many commands had an absent input or directory, for which an empty one stood in.
    pub stand_in_count: usize,
    /// Flags that both drivers reject, with the number of commands that were compared without each.
    pub rejected_flags: BTreeMap<String, usize>,
    /// Checks beyond the plan that could not be made, with the number of commands for each.
    pub caveats: BTreeMap<String, usize>,
    /// How many commands were not planned, since others of their configuration were.
    pub inferred_count: usize,
    /// How many configurations were compiled, and how deeply they were compared.
    pub compiled_configurations: (usize, Depth),
    /// The location and pattern of each waiver that covered nothing.
    pub stale_waivers: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct DriverDescription {
    pub name: String,
    pub banner: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum DiffError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot create a temporary directory: {0}")]
    TempDirectory(#[from] std::io::Error),
}

/// The name of this check in a waiver.
const CHECK: &str = "diff";

/// `on_progress` is called once for each entry.
pub fn run_diff(
    drivers: [&DriverUnderTest; 2],
    commands: &Commands,
    options: &DiffOptions,
    waivers: &Waivers,
    on_progress: &(dyn Fn() + Sync),
) -> Result<Diff, DiffError> {
    let mut differ = Differ::new(drivers, options, waivers, on_progress)?;
    let mut visit = |index, entry| !options.shard.contains(index) || differ.push(entry);
    match commands {
        Commands::Database(database) => database.visit_entries(visit)?,
        Commands::List(entries) => drop(entries.iter().cloned().enumerate().all(|(index, entry)| visit(index, entry))),
    }
    Ok(differ.finish())
}

impl Commands {
    pub fn entry_count(&self) -> usize {
        match self {
            Self::Database(database) => database.entry_count(),
            Self::List(entries) => entries.len(),
        }
    }
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self {
            depth: Depth::default(),
            is_exhaustive: false,
            should_find_remedies: true,
            shard: Shard::ALL,
            fail_on: Impact::ALL.into(),
            scratch_directory: None,
        }
    }
}

impl DriverDescription {
    pub fn of(driver: &DriverUnderTest) -> Self {
        Self { name: driver.name().to_owned(), banner: driver.identity().banner.clone() }
    }
}

impl Diff {
    pub fn has_findings(&self) -> bool {
        self.causes.iter().any(|cause| cause.is_failure)
    }

    /// Marks every finding as waived, and returns one waiver for each cause.
    pub fn accept_findings(&mut self) -> Vec<NewWaiver> {
        let create_waiver = |cause: &CauseGroup| NewWaiver {
            check: CHECK.into(),
            patterns: cause
                .group_indices
                .iter()
                .map(|index| self.groups[*index].change.to_message().to_string())
                .collect(),
            reason: format!("Accepted as the baseline: {}", cause.cause.title),
            ..NewWaiver::default()
        };
        let waivers: Vec<_> = self.causes.iter().map(create_waiver).collect();
        for (cause, waiver) in self.causes.drain(..).zip(&waivers) {
            cause.group_indices.iter().for_each(|index| self.groups[*index].waived = Some(waiver.reason.clone()));
        }
        (self.same_count, self.changed_count, self.remedies) = (self.command_count - self.not_compared.len(), 0, None);
        waivers
    }
}
