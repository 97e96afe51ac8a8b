//! A base job: the arguments that most jobs of one tool and target share, against which a golden lists its edits.
//!
//! The base also stores where each other option goes. An edit therefore names no neighbor, and a new default
//! argument changes the base alone.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use similar::{Algorithm, DiffTag};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BaseJob {
    /// One argument each, as a golden spells it.
    pub defaults: Vec<String>,
    /// For each option name, the index in `defaults` before which it is inserted.
    pub slots: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Remove(DefaultRef),
    Add(String),
    /// The next addition directly follows this default, or starts the job.
    Anchor(Option<DefaultRef>),
}

/// One line of [`BaseJob::defaults`]. `occurrence` counts equal lines from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefaultRef {
    pub line: String,
    pub occurrence: usize,
}

/// How a job differs from the defaults.
struct Alignment<'a> {
    removed_indexes: Vec<usize>,
    /// Each added line, with the insertion indexes that give the same job.
    additions: Vec<(&'a str, RangeInclusive<usize>)>,
}

impl BaseJob {
    /// A line becomes a default when over 2/3 of `jobs` have it. One that `previous` has as a default needs only 1/3,
    /// and one that it has as an addition needs 9/10, so that one new command does not rewrite many goldens.
    pub fn derive(jobs: &[&[String]], previous: Option<&BaseJob>) -> Self {
        let numbered_jobs: Vec<_> = jobs.iter().map(|job| number_occurrences(job)).collect();
        let mut job_counts = HashMap::<(&str, usize), usize>::new();
        numbered_jobs.iter().flatten().for_each(|line| *job_counts.entry(*line).or_default() += 1);
        let previous_defaults = previous.map(|base| number_occurrences(&base.defaults)).unwrap_or_default();
        let is_default = |line: &(&str, usize)| {
            let was_addition = || previous.is_some_and(|base| base.slots.contains_key(&get_option_name(line.0)));
            let percent = job_counts[line] * 100 / jobs.len();
            percent > 90 || (percent > 33 && previous_defaults.contains(line)) || (percent > 66 && !was_addition())
        };
        let mut default_orders: Vec<Vec<_>> =
            numbered_jobs.iter().map(|job| job.iter().copied().filter(is_default).collect()).collect();
        default_orders.sort_by_key(|order| std::cmp::Reverse(order.len()));
        let mut defaults = Vec::new();
        for order in default_orders {
            let mut next_index = 0;
            for line in order {
                next_index = 1 + defaults.iter().position(|known| *known == line).unwrap_or_else(|| {
                    defaults.insert(next_index, line);
                    next_index
                });
            }
        }
        let defaults = defaults.into_iter().map(|(line, _)| line.to_owned()).collect();
        Self { defaults, slots: BTreeMap::new() }
    }

    /// Gives each option that `jobs` add the index at which most of them add it.
    pub fn assign_slots(&mut self, jobs: &[&[String]]) {
        let mut votes = BTreeMap::<String, BTreeMap<usize, usize>>::new();
        for job in jobs {
            let mut additions = self.align(job).additions;
            additions.dedup_by_key(|(line, indexes)| (get_option_name(line), indexes.clone()));
            for (line, indexes) in additions {
                let counts = votes.entry(get_option_name(line)).or_default();
                indexes.for_each(|index| *counts.entry(index).or_default() += 1);
            }
        }
        let elect = |(name, counts): (String, BTreeMap<usize, usize>)| {
            Some((name, counts.into_iter().max_by_key(|(_, count)| *count)?.0))
        };
        self.slots = votes.into_iter().filter_map(elect).collect();
    }

    pub fn compute_edits(&self, job: &[String]) -> Vec<Edit> {
        let Alignment { removed_indexes, additions } = self.align(job);
        let mut edits: Vec<_> = removed_indexes.into_iter().map(|index| Edit::Remove(self.refer_to(index))).collect();
        let (mut cursor, mut previous_line) = (0, None);
        for (line, indexes) in additions {
            cursor = self.find_insertion_index(line, previous_line, cursor);
            if !indexes.contains(&cursor) {
                cursor = *indexes.start();
                edits.push(Edit::Anchor(cursor.checked_sub(1).map(|index| self.refer_to(index))));
            }
            edits.push(Edit::Add(line.to_owned()));
            previous_line = Some(line);
        }
        edits
    }

    /// The error is the index of the edit that names a line which is not a default.
    pub fn apply_edits<'a>(&'a self, edits: &'a [Edit]) -> Result<Vec<&'a str>, usize> {
        let mut defaults: Vec<_> = self.defaults.iter().map(|line| Some(line.as_str())).collect();
        let mut additions = Vec::new();
        let (mut cursor, mut previous_line, mut anchor) = (0, None, None);
        for (edit_index, edit) in edits.iter().enumerate() {
            match edit {
                Edit::Remove(default) => defaults[self.find_default(default).ok_or(edit_index)?] = None,
                Edit::Anchor(None) => anchor = Some(0),
                Edit::Anchor(Some(default)) => anchor = Some(self.find_default(default).ok_or(edit_index)? + 1),
                Edit::Add(line) => {
                    cursor = anchor.take().unwrap_or_else(|| self.find_insertion_index(line, previous_line, cursor));
                    additions.push((cursor, line.as_str()));
                    previous_line = Some(line);
                }
            }
        }
        let mut defaults = defaults.into_iter().enumerate().peekable();
        let mut lines = Vec::new();
        for (insertion_index, line) in additions {
            while let Some((_, default)) = defaults.next_if(|(index, _)| *index < insertion_index) {
                lines.extend(default);
            }
            lines.push(line);
        }
        lines.extend(defaults.filter_map(|(_, default)| default));
        Ok(lines)
    }

    /// An addition goes to its slot, unless it repeats the previous addition's option or that one is past the slot.
    fn find_insertion_index(&self, line: &str, previous_line: Option<&str>, cursor: usize) -> usize {
        let name = get_option_name(line);
        let is_repeat = previous_line.is_some_and(|previous| get_option_name(previous) == name);
        self.slots.get(&name).filter(|_| !is_repeat).map_or(cursor, |slot| cursor.max(*slot))
    }

    fn align<'a>(&self, job: &'a [String]) -> Alignment<'a> {
        let mut is_kept = vec![false; self.defaults.len()];
        let mut added_ranges = Vec::new();
        let mut kept_end = 0;
        for operation in similar::capture_diff_slices(Algorithm::Myers, &self.defaults, job) {
            match operation.as_tag_tuple() {
                (DiffTag::Equal, default_range, _) => {
                    kept_end = default_range.end;
                    is_kept[default_range].fill(true);
                }
                (_, _, job_range) => added_ranges.push((kept_end, job_range)),
            }
        }
        let mut additions = Vec::new();
        for (first_index, job_range) in added_ranges {
            let last_index = first_index + is_kept[first_index..].iter().take_while(|is_kept| !**is_kept).count();
            additions.extend(job[job_range].iter().map(|line| (line.as_str(), first_index..=last_index)));
        }
        Alignment { removed_indexes: (0..is_kept.len()).filter(|index| !is_kept[*index]).collect(), additions }
    }

    fn refer_to(&self, index: usize) -> DefaultRef {
        let line = self.defaults[index].clone();
        DefaultRef { occurrence: self.defaults[..=index].iter().filter(|other| **other == line).count(), line }
    }

    fn find_default(&self, default: &DefaultRef) -> Option<usize> {
        let mut indexes = (0..self.defaults.len()).filter(|index| self.defaults[*index] == default.line);
        indexes.nth(default.occurrence.checked_sub(1)?)
    }
}

fn number_occurrences(lines: &[String]) -> Vec<(&str, usize)> {
    let mut counts = HashMap::<&str, usize>::new();
    lines.iter().map(|line| (line.as_str(), *counts.entry(line).and_modify(|count| *count += 1).or_default())).collect()
}

/// The option without its value, or a pattern such as `*.o` for a file.
fn get_option_name(line: &str) -> String {
    let first_word = line.split([' ', '=', ',', ':']).next().unwrap_or(line);
    match first_word.get(..2) {
        Some(joined @ ("-D" | "-I" | "-L" | "-O" | "-R" | "-W")) => joined.to_owned(),
        _ if first_word.starts_with('-') => first_word.to_owned(),
        _ => {
            let extension = line.rsplit_once('.').map(|(_, extension)| extension);
            extension
                .filter(|text| text.chars().all(char::is_alphanumeric))
                .map_or("*".into(), |text| format!("*.{text}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn encode_jobs(jobs: &[Vec<String>]) -> (BaseJob, Vec<Vec<Edit>>) {
        let jobs: Vec<_> = jobs.iter().map(Vec::as_slice).collect();
        let mut base = BaseJob::derive(&jobs, None);
        base.assign_slots(&jobs);
        let edits = jobs.iter().map(|job| base.compute_edits(job)).collect();
        (base, edits)
    }

    #[test]
    fn a_new_default_between_two_additions_changes_no_edit() {
        let encode = |new_default: &str| {
            let jobs = ["-a -x NEW -y -b", "-a NEW -y -b", "-a -x NEW -b", "-a NEW -b", "-a NEW", "-a NEW -b"];
            encode_jobs(&jobs.map(|job| job.replace("NEW", new_default).split_whitespace().map(String::from).collect()))
        };
        let ((old_base, old_edits), (new_base, new_edits)) = (encode(""), encode("-new"));
        assert_eq!(old_base.defaults, ["-a", "-b"]);
        assert_eq!(new_base.defaults, ["-a", "-new", "-b"]);
        assert_eq!(old_edits[0], [Edit::Add("-x".into()), Edit::Add("-y".into())]);
        assert_eq!(old_edits, new_edits);
    }

    proptest! {
        #[test]
        fn edits_restore_every_job(jobs in prop::collection::vec(prop::collection::vec("-[a-e](=1)?", 0..14), 1..6)) {
            let (base, edits) = encode_jobs(&jobs);
            for (job, edits) in jobs.iter().zip(&edits) {
                prop_assert_eq!(&base.apply_edits(edits).unwrap(), job);
            }
        }
    }
}
