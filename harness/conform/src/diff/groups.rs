//! Gathers the changes of many commands into one group for each change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use plan::Plan;

use build::BuildCommand;
use compare::{CauseChoices, Change, Changes, Role, assign_causes};

#[derive(Clone, Debug)]
pub struct Group {
    pub change: Change,
    /// The reason that a waiver gives.
    pub waived: Option<String>,
    pub commands: usize,
    pub roles: BTreeSet<Role>,
    /// The smallest command that shows the change.
    pub example: Arc<Example>,
    pub(super) example_changes: Arc<Changes>,
    pub choices: CauseChoices,
}

#[derive(Debug)]
pub struct Example {
    pub name: String,
    pub args: Vec<String>,
    /// Both masked plans, unless a driver had none or there are too many examples to keep.
    pub plans: Option<[Plan; 2]>,
    /// The command, if it can be planned again with other arguments.
    pub(crate) case: Option<BuildCommand>,
}

#[derive(Default)]
pub struct Groups(BTreeMap<(Change, Option<String>), Group>);

/// Past this many groups, examples lose their plans, which are most of their size.
const MAX_GROUPS_WITH_PLANS: usize = 1000;

impl Groups {
    /// Adds the changes of one command, and returns whether any is a finding that no waiver covers.
    pub fn add(
        &mut self,
        changes: &Changes,
        mut example: Example,
        find_waiver_reason: impl Fn(&Change) -> Option<String>,
    ) -> bool {
        // A command that was inferred from others has no plans, and the same changes as they have.
        let has_context = example.plans.is_some();
        let mut all_choices =
            has_context.then(|| assign_causes(changes, example.plans.as_ref().map(|plans| &plans[0])));
        if self.0.len() > MAX_GROUPS_WITH_PLANS {
            example.plans = None;
        }
        let (example, mut has_finding, shared_changes) = (Arc::new(example), false, std::cell::OnceCell::new());
        let get_shared_changes = || Arc::clone(shared_changes.get_or_init(|| Arc::new(changes.clone())));
        for (index, (change, roles)) in changes.iter().enumerate() {
            let group =
                self.0.entry((change.clone(), find_waiver_reason(change))).or_insert_with_key(|(change, waived)| {
                    Group {
                        change: change.clone(),
                        waived: waived.clone(),
                        commands: 0,
                        roles: BTreeSet::new(),
                        choices: all_choices.get_or_insert_with(|| assign_causes(changes, None))[index].clone(),
                        example: example.clone(),
                        example_changes: get_shared_changes(),
                    }
                });
            group.commands += 1;
            group.roles.extend(roles.iter().cloned());
            if all_choices
                .as_ref()
                .is_some_and(|choices| has_context && choices[index].in_context != group.choices.in_context)
            {
                group.choices.in_context = None;
            }
            if example.measure_size() < group.example.measure_size() {
                (group.example, group.example_changes) = (example.clone(), get_shared_changes());
            }
            has_finding |= group.is_finding();
        }
        has_finding
    }

    /// The most severe first, and among equals the most widespread.
    pub fn into_sorted(self) -> Vec<Group> {
        let mut groups: Vec<_> = self.0.into_values().collect();
        groups.sort_by_key(|group| {
            (group.change.get_category(), group.change.is_target_feature(), std::cmp::Reverse(group.commands))
        });
        groups
    }
}

impl Group {
    pub fn is_finding(&self) -> bool {
        self.waived.is_none() && self.change.is_finding()
    }
}

impl Example {
    fn measure_size(&self) -> (bool, usize, usize) {
        (self.plans.is_none(), self.args.len(), self.args.iter().map(String::len).sum())
    }
}
