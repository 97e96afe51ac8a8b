//! Compares the settings of two jobs that have the same role.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::change::{Change, ItemKind};
use crate::ordering::do_members_commute;
use crate::setting::{FEATURES, Setting, Settings, negate_feature};

/// A processor has hundreds of features, so only the first few pairs that changed order are named.
const MAX_REORDERED_MEMBERS: usize = 4;

pub fn compare_settings(before: &Settings, after: &Settings) -> Vec<Change> {
    let mut changes = Vec::new();
    for option in before.lists.keys().chain(after.lists.keys()).collect::<BTreeSet<_>>() {
        let [old, new] = [before, after].map(|settings| settings.lists.get(option).map_or(&[][..], Vec::as_slice));
        compare_lists(option, old, new, &mut changes);
    }
    for [old, new] in partition_settings(before, after, |setting| &setting.sequence).values() {
        compare_sequences(old, new, &mut changes);
    }
    for [old, new] in partition_settings(before, after, |setting| &setting.domain).values() {
        find_reorderings(old, new, &match_settings(old, new), &mut changes);
    }
    changes
}

fn partition_settings<'a, Key: Ord>(
    before: &'a Settings,
    after: &'a Settings,
    get_key: impl Fn(&'a Setting) -> Key,
) -> BTreeMap<Key, [Vec<&'a Setting>; 2]> {
    let mut parts: BTreeMap<Key, [Vec<&Setting>; 2]> = BTreeMap::new();
    for (side, settings) in [before, after].into_iter().enumerate() {
        settings.arguments.iter().for_each(|setting| parts.entry(get_key(setting)).or_default()[side].push(setting));
    }
    parts
}

fn compare_lists(option: &str, before: &[String], after: &[String], changes: &mut Vec<Change>) {
    if before == after {
        return;
    }
    let is_features = FEATURES.contains(&option);
    if before.is_empty() && after.len() > 3 && !is_features {
        return changes.push(Change::Added(ItemKind::Argument, format!("{option}=...")));
    }
    let format_member = |member: &str| format!("{option}{}{member}", if is_features { ' ' } else { '=' });
    let [old, new] =
        [before, after].map(|members| members.iter().map(String::as_str).zip(0..).collect::<BTreeMap<_, usize>>());
    let is_in_effect = |indices: &BTreeMap<&str, usize>, member: &str| {
        indices.get(member).is_some_and(|index| {
            !is_features || indices.get(&*negate_feature(member)).is_none_or(|other| other < index)
        })
    };
    let is_negated_in = |indices, member: &str| is_features && is_in_effect(indices, &negate_feature(member));
    for &member in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let presence = match [&old, &new].map(|indices| is_in_effect(indices, member)) {
            [true, false] if is_negated_in(&new, member) => {
                changes.push(Change::Changed {
                    kind: ItemKind::Argument,
                    from: format_member(member),
                    to: format_member(&negate_feature(member)),
                });
                continue;
            }
            [false, true] if is_negated_in(&old, member) => continue,
            // An overridden feature still counts: `+avx2 -avx2` leaves AVX enabled, and `-avx2` alone does not.
            [false, false] => [&old, &new].map(|indices| indices.contains_key(member)),
            presence => presence,
        };
        let (set, member) = (option.to_owned(), member.to_owned());
        match presence {
            [true, false] => changes.push(Change::MemberRemoved { set, member }),
            [false, true] => changes.push(Change::MemberAdded { set, member }),
            _ => {}
        }
    }
    let common: Vec<_> = before.iter().filter_map(|member| Some((member, *new.get(member.as_str())?))).collect();
    let find_overtaken = |(position, (member, index)): (usize, &(&String, usize))| {
        let is_overtaken = |(earlier, other): &&(&String, usize)| {
            other > index && !do_members_commute(option, earlier, member) && **earlier != negate_feature(member)
        };
        let (earlier, _) = common[..position].iter().find(is_overtaken)?;
        Some(Change::Reordered { first: format_member(member), second: format_member(earlier) })
    };
    changes.extend(common.iter().enumerate().filter_map(find_overtaken).take(MAX_REORDERED_MEMBERS));
}

fn compare_sequences(before: &[&Setting], after: &[&Setting], changes: &mut Vec<Change>) {
    let partners = match_settings(before, after);
    let mut added: Vec<_> = after.iter().copied().map(Some).collect();
    partners.iter().flatten().for_each(|&index| added[index] = None);
    let [old_slots, new_slots] = [before, after].map(|settings| {
        let mut slots: HashMap<&str, Vec<usize>> = HashMap::new();
        settings.iter().enumerate().for_each(|(index, setting)| slots.entry(&setting.slot).or_default().push(index));
        slots
    });
    for (setting, partner) in before.iter().zip(&partners) {
        let from = setting.as_written.clone();
        // Among several uses of one option, which replaced which is a guess, and a guess could hide a removal.
        let replacement = match (old_slots[&*setting.slot].len(), new_slots.get(&*setting.slot).map(Vec::as_slice)) {
            (1, Some(&[index])) if partner.is_none() => added[index].take(),
            _ => None,
        };
        changes.extend(match (partner.map(|index| &after[index].as_written), replacement) {
            (Some(to), _) => (*to != from).then(|| Change::Renamed { from, to: to.clone() }),
            (None, Some(other)) => {
                Some(Change::Changed { kind: ItemKind::Argument, from, to: other.as_written.clone() })
            }
            (None, None) => Some(Change::Removed(ItemKind::Argument, from)),
        });
    }
    changes.extend(
        added.into_iter().flatten().map(|setting| Change::Added(ItemKind::Argument, setting.as_written.clone())),
    );
    find_reorderings(before, after, &partners, changes);
}

/// One argument that moves far passes many others, which are reported as one change.
fn find_reorderings(before: &[&Setting], after: &[&Setting], partners: &[Option<usize>], changes: &mut Vec<Change>) {
    let (mut latest, mut previous_overtaker): (Option<usize>, Option<usize>) = (None, None);
    for (setting, index) in before.iter().zip(partners).filter_map(|(setting, partner)| Some((setting, (*partner)?))) {
        let Some(overtaken) = latest.filter(|latest| *latest > index) else {
            (latest, previous_overtaker) = (Some(index), None);
            continue;
        };
        if previous_overtaker.replace(index).is_none_or(|previous| previous > index) {
            changes.push(Change::Reordered {
                first: setting.as_written.clone(),
                second: after[overtaken].as_written.clone(),
            });
        }
    }
}

/// The index in `after` of each setting of `before`. Those that kept their order are paired first, since `-lgcc` comes twice.
fn match_settings(before: &[&Setting], after: &[&Setting]) -> Vec<Option<usize>> {
    let [old, new] = [before, after].map(|side| side.iter().map(|setting| &setting.meaning).collect::<Vec<_>>());
    if old == new {
        return (0..old.len()).map(Some).collect();
    }
    let mut partners = vec![None; old.len()];
    let mut free: HashMap<&String, Vec<usize>> = HashMap::new();
    for operation in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
        match operation.as_tag_tuple() {
            (similar::DiffTag::Equal, from, to) => from.zip(to).for_each(|(from, to)| partners[from] = Some(to)),
            (_, _, to) => to.for_each(|index| free.entry(new[index]).or_default().insert(0, index)),
        }
    }
    for (meaning, partner) in old.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
        *partner = free.get_mut(meaning).and_then(Vec::pop);
    }
    partners
}
