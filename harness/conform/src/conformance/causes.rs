//! Applies waivers to the findings of a run, and groups the others by cause.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use compare::RichText;

use super::{Check, CheckFinding, CheckStatus, DriverResults, WAIVER_CHECK};
use crate::waiver::{Finding, NewWaiver, Waivers};

#[derive(Clone, Debug, Default)]
pub struct CauseGroup {
    pub title: RichText,
    /// The `check` of a waiver for it.
    pub waiver_check: String,
    /// Each distinct finding, and the number of checks that have it.
    pub finding_counts: BTreeMap<RichText, usize>,
    pub check_names: BTreeSet<String>,
    /// The shortest command that shows it. Empty for tests.
    pub example_command: String,
}

/// A failed check whose findings are all waived gets the status [`CheckStatus::Waived`]. A table of waivers that
/// matches more findings than its `limit` covers none; each such table is described in the second result.
pub fn waive_and_group(
    checks: &mut [Check],
    waivers: &Waivers,
    release: Option<u32>,
) -> (Vec<CauseGroup>, Vec<String>) {
    let list_tables = |finding: &CheckFinding| {
        let (text, command) = (&finding.text.to_string(), &finding.command);
        // A law has applied its own waivers already.
        let is_waivable = finding.waiver_check == WAIVER_CHECK;
        let covering =
            is_waivable.then(|| waivers.list_covering(&Finding { check: WAIVER_CHECK, text, command, release }));
        let mut tables = covering.unwrap_or_default();
        tables.dedup_by_key(|waiver| &waiver.location);
        tables
    };
    let tables_by_check: Vec<Vec<_>> =
        checks.iter().map(|check| check.findings.iter().map(list_tables).collect()).collect();
    let mut match_counts = HashMap::<&String, usize>::new();
    tables_by_check
        .iter()
        .flatten()
        .flatten()
        .for_each(|waiver| *match_counts.entry(&waiver.location).or_default() += 1);
    let mut exceeded_limits = BTreeSet::new();
    for (check, tables_by_finding) in checks.iter_mut().zip(&tables_by_check).filter(|(_, tables)| !tables.is_empty()) {
        let mut reasons = BTreeSet::new();
        for (finding, tables) in std::mem::take(&mut check.findings).into_iter().zip(tables_by_finding) {
            match tables.iter().find(|waiver| waiver.limit.is_none_or(|limit| match_counts[&waiver.location] <= limit))
            {
                Some(waiver) => _ = reasons.insert(waiver.reason.as_str()),
                None => {
                    check.findings.push(finding);
                    exceeded_limits
                        .extend(tables.iter().map(|waiver| (&waiver.location, waiver.limit.unwrap_or_default())));
                }
            }
        }
        if check.findings.is_empty() {
            (check.status, check.detail) = (CheckStatus::Waived, Vec::from_iter(reasons).join("\n"));
        }
    }
    let describe = |(location, limit): (&String, _)| {
        format!("{location}: the waiver matches {} findings, over its limit of {limit}", match_counts[location])
    };
    (group_by_cause(checks), exceeded_limits.into_iter().map(describe).collect())
}

impl DriverResults {
    /// Marks every failed check as waived, and returns one waiver for each cause. A shard sees only part of the
    /// findings, so it passes `false` for `has_limits`.
    pub fn accept_findings(&mut self, has_limits: bool) -> Vec<NewWaiver> {
        for check in self.checks.iter_mut().filter(|check| check.status == CheckStatus::Failed) {
            (check.status, check.detail, check.findings) =
                (CheckStatus::Waived, "Accepted in the baseline.".into(), Vec::new());
        }
        self.exceeded_limits.clear();
        let create_waiver = |cause: CauseGroup| NewWaiver {
            patterns: cause.finding_counts.keys().map(RichText::to_string).collect(),
            command: None,
            limit: (has_limits && cause.waiver_check == WAIVER_CHECK).then(|| cause.finding_counts.values().sum()),
            reason: format!("Accepted in the baseline: {}", cause.title),
            check: cause.waiver_check,
        };
        std::mem::take(&mut self.causes).into_iter().map(create_waiver).collect()
    }
}

fn group_by_cause(checks: &[Check]) -> Vec<CauseGroup> {
    let findings = || checks.iter().flat_map(|check| check.findings.iter().map(move |finding| (check, finding)));
    let mut agreed_causes = HashMap::<String, Option<&RichText>>::new();
    for (_, finding) in findings() {
        let agreed = agreed_causes.entry(finding.text.to_string()).or_insert(finding.cause_in_context.as_ref());
        *agreed = agreed.filter(|cause| finding.cause_in_context.as_ref() == Some(cause));
    }
    let mut groups = BTreeMap::<(&RichText, &String), CauseGroup>::new();
    for (check, CheckFinding { waiver_check, text, command, cause, .. }) in findings() {
        let title = agreed_causes[&text.to_string()].unwrap_or(cause);
        let group = groups.entry((title, waiver_check)).or_insert_with(|| CauseGroup {
            title: title.clone(),
            waiver_check: waiver_check.clone(),
            example_command: command.clone(),
            ..CauseGroup::default()
        });
        *group.finding_counts.entry(text.clone()).or_default() += 1;
        group.check_names.insert(check.name.clone());
        if command.len() < group.example_command.len() {
            group.example_command.clone_from(command);
        }
    }
    let mut groups = merge_co_occurring(groups.into_values());
    groups.sort_by_key(|group| std::cmp::Reverse(group.check_names.len()));
    groups
}

/// Causes that occur in exactly the same checks are symptoms of one. The one with the most findings names it.
fn merge_co_occurring(groups: impl Iterator<Item = CauseGroup>) -> Vec<CauseGroup> {
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.finding_counts.len()));
    let mut merged = BTreeMap::<_, CauseGroup>::new();
    for mut group in groups {
        match merged.entry((group.waiver_check.clone(), group.check_names.clone())) {
            Entry::Occupied(mut entry) => entry.get_mut().finding_counts.append(&mut group.finding_counts),
            Entry::Vacant(entry) => _ = entry.insert(group),
        }
    }
    merged.into_values().collect()
}
