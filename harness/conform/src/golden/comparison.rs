//! The result of comparing recorded goldens with newer ones, which come from a driver or from the working tree.

use fs::FileError;
use rayon::prelude::*;
use runner::Failure;

use super::file::Golden;
use super::record::find_host_directory;
use crate::diff::{Example, Group, Groups};

pub struct Comparison {
    /// In the order of their names.
    pub states: Vec<(String, State)>,
    pub groups: Vec<Group>,
}

pub enum State {
    Same,
    /// The old golden, then the new one.
    Changed(Box<[Golden; 2]>),
    /// A command that has no golden yet.
    New(Golden),
    /// A golden that has no command.
    Orphan(Golden),
    /// The driver has no plan for the command.
    Failed(Failure),
    Unreadable(FileError),
    /// The command is for other releases.
    Skipped(String),
}

impl Comparison {
    pub(super) fn new(states: Vec<(String, State)>) -> Self {
        let mut groups = Groups::default();
        let changed = states.par_iter().filter_map(|(name, state)| match state {
            State::Changed(goldens) => {
                Some((compare::compare(&goldens[0].plan, &goldens[1].plan), state.to_example(name)?))
            }
            _ => None,
        });
        for (changes, example) in changed.collect::<Vec<_>>() {
            groups.add(&changes, example, |_| None);
        }
        Self { states, groups: groups.into_sorted() }
    }
}

/// The name of each new plan that searches the host's own directories, with one of those directories.
pub fn find_unportable(states: &[(String, State)]) -> impl Iterator<Item = (&str, &str)> {
    states.iter().filter_map(|(name, state)| Some((&**name, find_host_directory(&state.get_new_golden()?.plan)?)))
}

impl State {
    pub(super) fn between(old: Option<Golden>, new: Option<Golden>) -> Self {
        match (old, new) {
            (Some(old), Some(new)) if old == new => Self::Same,
            (Some(old), Some(new)) => Self::Changed(Box::new([old, new])),
            (None, Some(new)) => Self::New(new),
            (old, None) => Self::Orphan(old.unwrap_or_default()),
        }
    }

    pub(super) fn get_new_golden(&self) -> Option<&Golden> {
        match self {
            Self::Changed(goldens) => Some(&goldens[1]),
            Self::New(golden) => Some(golden),
            _ => None,
        }
    }

    /// Both plans, of which one is empty for a golden that was added or removed.
    pub fn to_example(&self, name: &str) -> Option<Example> {
        let empty = Golden::default();
        let (command, goldens) = match self {
            Self::Changed(goldens) => (&goldens[1].command, goldens.each_ref()),
            Self::New(golden) => (&golden.command, [&empty, golden]),
            Self::Orphan(golden) => (&golden.command, [golden, &empty]),
            Self::Same | Self::Failed(_) | Self::Unreadable(_) | Self::Skipped(_) => return None,
        };
        let plans = Some(goldens.map(|golden| golden.plan.clone()));
        Some(Example { name: name.to_owned(), args: command.clone(), plans, case: None })
    }

    /// A unified diff of the whole plans, or a sentence.
    pub fn format_detail(&self) -> String {
        match self {
            Self::Same => String::new(),
            Self::Changed(goldens) => {
                let [old, new] = goldens.each_ref().map(Golden::to_string);
                similar::TextDiff::from_lines(&old, &new).unified_diff().context_radius(1).to_string()
            }
            Self::New(_) => "This command has no golden.\n".into(),
            Self::Orphan(_) => "This golden is an orphan: no commands.toml lists it.\n".into(),
            Self::Failed(failure) => format!("The driver {failure}.\n"),
            Self::Unreadable(error) => format!("{error}\n"),
            Self::Skipped(reason) => format!("{reason}\n"),
        }
    }
}
