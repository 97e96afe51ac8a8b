//! Gathers changes under their causes.

use std::collections::{BTreeMap, BTreeSet};

use compare::{Category, Cause, Change, Impact};

use super::{Group, Remedy};

#[derive(Clone, Debug)]
pub struct CauseGroup {
    pub cause: Cause,
    /// Its changes, as indices into the list of groups. The first is in the most commands.
    pub group_indices: Vec<usize>,
    /// The classes of its changes.
    pub impacts: BTreeSet<Impact>,
    pub remedy: Option<Remedy>,
    /// Whether `--fail-on` selects it.
    pub is_failure: bool,
}

/// The causes of the findings among `groups`, in the order in which a report lists them.
pub fn group_by_cause(groups: &[Group]) -> Vec<CauseGroup> {
    let mut indices_by_cause: BTreeMap<&Cause, Vec<usize>> = BTreeMap::new();
    for (index, group) in groups.iter().enumerate().filter(|(_, group)| group.is_finding()) {
        indices_by_cause
            .entry(group.choices.in_context.as_ref().unwrap_or(&group.choices.alone))
            .or_default()
            .push(index);
    }
    let create_group = |(cause, group_indices): (&Cause, Vec<usize>)| {
        let impacts = group_indices.iter().map(|index| groups[*index].choices.impact).collect();
        CauseGroup { cause: cause.clone(), group_indices, impacts, remedy: None, is_failure: true }
    };
    let mut causes: Vec<_> = indices_by_cause.into_iter().map(create_group).collect();
    sort_causes(&mut causes, groups);
    causes
}

pub(super) fn sort_causes(causes: &mut [CauseGroup], groups: &[Group]) {
    for cause in causes.iter_mut() {
        cause.group_indices.sort_by_key(|index| {
            (std::cmp::Reverse(groups[*index].commands), groups[*index].change.is_target_feature(), *index)
        });
    }
    let get_key = |cause: &CauseGroup| {
        let get_rank = |index: &usize| match &groups[*index].change {
            change if change.get_category() == Category::Error => 0,
            Change::DiagnosticAdded(..) => 1,
            _ => 2,
        };
        (
            cause.cause.is_installation,
            cause.get_impact(),
            cause.group_indices.iter().map(get_rank).min(),
            std::cmp::Reverse(groups[cause.group_indices[0]].commands),
        )
    };
    causes.sort_by_key(get_key);
}

impl CauseGroup {
    pub fn get_impact(&self) -> Impact {
        Impact::combine(self.impacts.iter().copied())
    }
}
