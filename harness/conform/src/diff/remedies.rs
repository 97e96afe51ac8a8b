//! Searches for the flags that make the second driver plan as the first, and verifies them by running it.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use build::{BuildCommand, Prepared, keep_essential_args};
use compare::{Change, Changes, ItemKind, Stage, suggest_remedies};
use rayon::prelude::*;

use super::causes::sort_causes;
use super::comparer::{Comparer, Comparison, Stages};
use super::{CauseGroup, Depth, Group};

/// Flags for the second driver that remove changes of one cause.
#[derive(Clone, Debug, Default)]
pub struct Remedy {
    pub flags: Vec<String>,
    /// The changes that they were seen to remove.
    pub removed: BTreeSet<Change>,
    /// They change commands that do not have the cause, and so belong only on those that do.
    pub is_conditional: bool,
    for_compiles: bool,
    for_links: bool,
}

/// The remedies of a whole build.
#[derive(Clone, Debug, Default)]
pub struct Remedies {
    pub compile_flags: Vec<String>,
    pub link_flags: Vec<String>,
    /// The changes that are left with every remedy applied, including any that the flags themselves bring.
    pub not_restorable: BTreeSet<Change>,
}

/// One command for each set of flags, on which the remedies are verified together.
#[derive(Default)]
pub struct Representatives {
    commands: Vec<(BuildCommand, Arc<Comparison>)>,
    keys: BTreeSet<(Vec<String>, Stages, Vec<Change>)>,
}

const MAX_REPRESENTATIVES: usize = 200;
const MAX_EXAMPLES_PER_CAUSE: usize = 3;
const MAX_CANDIDATES_PER_EXAMPLE: usize = 24;

/// One command, on which flags are tried.
struct Trial<'a> {
    comparer: &'a Comparer<'a>,
    command: &'a BuildCommand,
    prepared: Prepared,
}

impl Representatives {
    pub fn add(&mut self, command: BuildCommand, prepared: &Prepared, comparison: Arc<Comparison>) {
        let is_repeat = self.commands.last().is_some_and(|(_, last)| Arc::ptr_eq(last, &comparison));
        if self.commands.len() == MAX_REPRESENTATIVES || comparison.stages == Stages::default() || is_repeat {
            return;
        }
        let mut flags = keep_essential_args(&prepared.expanded_args);
        flags.retain(|flag| flag.starts_with('-'));
        if self.keys.insert((flags, comparison.stages, comparison.changes.keys().cloned().collect())) {
            self.commands.push((command, comparison));
        }
    }
}

/// Gives each cause its remedy, and merges the causes that another's remedy also removes. Returns `None` for the
/// corpus, whose commands are not one build.
pub fn find_remedies(
    comparer: &Comparer,
    depth: Depth,
    groups: &[Group],
    causes: &mut Vec<CauseGroup>,
    representatives: &Representatives,
) -> Option<Remedies> {
    causes
        .par_iter_mut()
        .with_max_len(1)
        .for_each(|cause| cause.remedy = search_remedy(comparer, depth, groups, cause));
    extend_proofs(comparer, groups, causes);
    merge_proven_causes(causes, groups);
    sort_causes(causes, groups);
    let is_build =
        groups.iter().any(|group| group.example.case.as_ref().is_some_and(|command| !command.provenance.is_built_in()));
    is_build.then(|| verify_together(comparer, depth, groups, causes, representatives))
}

fn search_remedy(comparer: &Comparer, depth: Depth, groups: &[Group], cause: &CauseGroup) -> Option<Remedy> {
    let members: Vec<_> = cause.group_indices.iter().map(|index| &groups[*index]).collect();
    let (mut remedy, mut tried_examples) = (Remedy::default(), Vec::new());
    for group in &members {
        if remedy.removed.contains(&group.change)
            || tried_examples.len() == MAX_EXAMPLES_PER_CAUSE
            || tried_examples.iter().any(|tried| Arc::ptr_eq(tried, &group.example))
        {
            continue;
        }
        tried_examples.push(group.example.clone());
        if let Some(trial) = group.example.case.as_ref().and_then(|command| Trial::new(comparer, command)) {
            trial.extend_remedy(&mut remedy, &members, &group.example_changes, depth);
        }
    }
    Some(remedy).filter(|remedy| !remedy.flags.is_empty())
}

impl<'a> Trial<'a> {
    fn new(comparer: &'a Comparer<'a>, command: &'a BuildCommand) -> Option<Self> {
        Some(Self { comparer, command, prepared: comparer.prepare_command(command).ok()? })
    }

    fn run(&self, flags: &[String], depth: Depth) -> Comparison {
        self.comparer.compare(self.command, &self.prepared, flags, depth).0
    }

    /// A masked plan has only a linker's name, and the second driver may find another program by that name.
    fn resolve_linker(&self, flag: String) -> String {
        let search_path = self.comparer.drivers[0].environment().get(OsStr::new("PATH"));
        let name = flag.strip_prefix("--ld-path=").filter(|name| !name.contains('/'));
        let path = name
            .zip(search_path)
            .and_then(|(name, search_path)| process::find_program(name, search_path, Path::new("/")));
        path.map_or(flag, |path| format!("--ld-path={}", path.display()))
    }

    /// Greedily adds each candidate that removes a change of `members`, and leaves less than there was.
    fn extend_remedy(&self, remedy: &mut Remedy, members: &[&Group], initial: &Changes, depth: Depth) {
        let mut current =
            if remedy.flags.is_empty() { initial.clone() } else { self.run(&remedy.flags, depth).changes };
        let is_member = |change: &Change| members.iter().any(|group| group.change == *change);
        let candidates = suggest_remedies(current.iter().filter(|(change, _)| is_member(change)));
        for candidate in candidates.into_iter().take(MAX_CANDIDATES_PER_EXAMPLE) {
            let flags =
                [remedy.flags.clone(), candidate.into_iter().map(|flag| self.resolve_linker(flag)).collect()].concat();
            let is_better = |result: &Comparison| {
                let is_new_diagnostic = |change: &Change| {
                    !current.contains_key(change) && matches!(change, Change::DiagnosticAdded(..) | Change::Broken(_))
                };
                current.keys().any(|change| is_member(change) && !result.changes.contains_key(change))
                    && !result.changes.keys().any(is_new_diagnostic)
                    && result.stages != Stages::default()
                    && (measure_changes(&result.changes, &flags) < measure_changes(&current, &flags)
                        || is_repair(&current, &result.changes))
            };
            // A compile costs more than a plan, and is needed only for a candidate whose plan is better.
            if !current.keys().any(is_member) || (depth > Depth::Plan && !is_better(&self.run(&flags, Depth::Plan))) {
                continue;
            }
            let result = self.run(&flags, depth);
            if is_better(&result) {
                for (change, roles) in current.iter().filter(|(change, _)| !result.changes.contains_key(change)) {
                    let is_link = |role: &compare::Role| role.stage == Stage::Link && role.device.is_none();
                    remedy.for_links |= roles.iter().any(is_link) || !result.stages.has_compile;
                    remedy.for_compiles |=
                        result.stages.has_compile && (roles.is_empty() || !roles.iter().all(is_link));
                    remedy.removed.insert(change.clone());
                }
                (remedy.flags, current) = (flags, result.changes);
            }
        }
    }
}

/// A reordering counts for half of another change, and a warning flag that a remedy adds for nothing.
fn measure_changes(changes: &Changes, flags: &[String]) -> usize {
    let weigh = |change: &Change| match change {
        Change::Added(ItemKind::Argument, text) if text.starts_with("-W") && flags.contains(text) => 0,
        Change::Shuffled => 0,
        Change::Reordered { .. } => 1,
        _ => 2,
    };
    changes.keys().map(weigh).sum()
}

/// Whether a command that failed now has a plan, which reveals all its other changes.
fn is_repair(before: &Changes, after: &Changes) -> bool {
    let has_failure = |changes: &Changes| changes.keys().any(|change| matches!(change, Change::Status { from: 0, .. }));
    has_failure(before) && !has_failure(after)
}

/// A flag that restores a whole pipeline also removes changes that only other commands show.
fn extend_proofs(comparer: &Comparer, groups: &[Group], causes: &mut [CauseGroup]) {
    let is_job_change = |change: &Change| matches!(change, Change::JobAdded { .. } | Change::JobRemoved { .. });
    let mut examples: Vec<_> = groups.iter().filter(|group| group.is_finding()).collect();
    examples.sort_by_key(|group| Arc::as_ptr(&group.example));
    examples.dedup_by_key(|group| Arc::as_ptr(&group.example));
    let remedies = causes.iter_mut().filter_map(|cause| cause.remedy.as_mut());
    for remedy in remedies.filter(|remedy| remedy.removed.iter().any(is_job_change)) {
        let list_removed = |group: &&Group| {
            let is_related = group.example_changes.keys().any(|change| remedy.removed.contains(change));
            let result = Trial::new(comparer, group.example.case.as_ref().filter(|_| is_related)?)?
                .run(&remedy.flags, Depth::Plan);
            let removed = group.example_changes.keys().filter(|change| !result.changes.contains_key(change)).cloned();
            result
                .skip_reason
                .is_none()
                .then(|| removed.collect::<Vec<_>>())
                .filter(|_| !is_repair(&result.changes, &group.example_changes))
        };
        let removed: Vec<_> = examples.par_iter().filter_map(list_removed).flatten().collect();
        remedy.removed.extend(removed);
    }
}

/// A single flag that removes all the changes of two causes proves them to be one.
fn merge_proven_causes(causes: &mut Vec<CauseGroup>, groups: &[Group]) {
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.remedy.as_ref().map_or(0, |remedy| remedy.removed.len())));
    let mut merged: Vec<CauseGroup> = Vec::new();
    for cause in causes.drain(..) {
        let is_removed_by = |other: &&mut CauseGroup| {
            // The flag was tried on one command, so a change that other commands have too may have another cause.
            let is_covered = |remedy: &Remedy, group: &Group| {
                remedy.removed.contains(&group.change) && group.commands <= groups[other.group_indices[0]].commands
            };
            other.cause.is_installation == cause.cause.is_installation
                && other
                    .remedy
                    .as_ref()
                    .is_some_and(|remedy| cause.group_indices.iter().all(|index| is_covered(remedy, &groups[*index])))
        };
        match merged.iter_mut().find(is_removed_by) {
            Some(other) => {
                other.group_indices.extend(cause.group_indices);
                other.impacts.extend(cause.impacts);
            }
            None => merged.push(cause),
        }
    }
    *causes = merged;
}

fn verify_together(
    comparer: &Comparer,
    depth: Depth,
    groups: &[Group],
    causes: &mut [CauseGroup],
    representatives: &Representatives,
) -> Remedies {
    let trials: Vec<_> = representatives
        .commands
        .iter()
        .filter_map(|(command, comparison)| Some((Trial::new(comparer, command)?, comparison)))
        .collect();
    let has_cause = |remedy: &Remedy, comparison: &Comparison| {
        comparison.changes.keys().any(|change| remedy.removed.contains(change))
    };
    let applies = |remedy: &Remedy, stages: Stages| {
        (remedy.for_compiles && stages.has_compile) || (remedy.for_links && stages.has_link)
    };
    causes.par_iter_mut().filter_map(|cause| cause.remedy.as_mut()).for_each(|remedy| {
        let mut others = trials
            .iter()
            .filter(|(_, comparison)| applies(remedy, comparison.stages) && !has_cause(remedy, comparison));
        remedy.is_conditional = others.any(|(trial, comparison)| {
            let is_side_effect = |change: &Change| !comparison.changes.contains_key(change) && change.is_finding();
            trial.run(&remedy.flags, Depth::Plan).changes.keys().any(is_side_effect)
        });
    });
    let remedies = || causes.iter().filter_map(|cause| cause.remedy.as_ref());
    let join_flags = |is_selected: &dyn Fn(&Remedy) -> bool| {
        let mut seen = HashSet::new();
        remedies()
            .filter(|remedy| is_selected(remedy) && seen.insert(&remedy.flags))
            .flat_map(|remedy| remedy.flags.clone())
            .collect::<Vec<_>>()
    };
    let find_remaining = |(trial, comparison): &(Trial, &Arc<Comparison>)| {
        let flags = join_flags(&|remedy| {
            applies(remedy, comparison.stages) && (!remedy.is_conditional || has_cause(remedy, comparison))
        });
        if flags.is_empty() { comparison.changes.clone() } else { trial.run(&flags, depth).changes }
    };
    let mut not_restorable: BTreeSet<_> =
        trials.par_iter().flat_map_iter(|trial| find_remaining(trial).into_keys()).collect();
    let is_verified = |change: &Change| {
        trials.iter().any(|(_, comparison)| comparison.changes.contains_key(change))
            || remedies().any(|remedy| remedy.removed.contains(change))
    };
    not_restorable.extend(groups.iter().map(|group| &group.change).filter(|change| !is_verified(change)).cloned());
    let is_only_waived = |change: &Change| {
        groups
            .iter()
            .filter(|group| group.change == *change)
            .map(|group| group.waived.is_some())
            .reduce(|one, other| one && other)
            == Some(true)
    };
    not_restorable.retain(|change| change.is_finding() && !is_only_waived(change));
    Remedies {
        compile_flags: join_flags(&|remedy| remedy.for_compiles && !remedy.is_conditional),
        link_flags: join_flags(&|remedy| remedy.for_links && !remedy.is_conditional),
        not_restorable,
    }
}
