//! Translates a plan between upstream's default build and one with other CMake settings or known vendor patches.
//!
//! The reference plans the command for both builds. The difference between its two plans is then applied, as a patch,
//! to the plan of a real driver.

use std::ops::Range;
use std::path::Path;

use similar::{Algorithm, DiffTag};

use super::file::{BaseJobs, Golden};

/// `target` with the difference between `from` and `to`. A hunk whose context `target` lacks is left out.
///
/// Another release may have more jobs than `from`. A hunk is therefore applied again wherever `actual` has it too.
pub fn apply_difference(from: &Golden, to: &Golden, target: &Golden, actual: Option<&Golden>) -> Golden {
    let [from, to, target_lines] = [from, to, target].map(Golden::format_whole_lines);
    let mut lines: Vec<_> = patch_lines(&from, &to, &target_lines).into_iter().map(str::to_owned).collect();
    if let Some(actual) = actual.filter(|_| count_jobs(&target_lines) > count_jobs(&from)) {
        let (known_hunks, actual_lines) = (list_hunks(&from, &to), actual.format_whole_lines());
        let repeats = list_hunks(&lines, &actual_lines).into_iter().rev();
        for (range, hunk) in repeats.filter(|(_, hunk)| known_hunks.iter().any(|(_, known)| known == hunk)) {
            lines.splice(range, hunk.added);
        }
    }
    let lines: Vec<_> = (1..).zip(lines.iter().map(String::as_str)).collect();
    Golden::parse(&lines, &BaseJobs::new(), Path::new("")).unwrap_or_else(|_| target.clone())
}

#[derive(PartialEq)]
struct Hunk {
    previous_line: Option<String>,
    removed: Vec<String>,
    added: Vec<String>,
}

fn count_jobs(lines: &[String]) -> usize {
    lines.iter().filter(|line| line.starts_with("job: ")).count()
}

/// Each hunk, with its range in `old`.
fn list_hunks(old: &[String], new: &[String]) -> Vec<(Range<usize>, Hunk)> {
    let create_hunk = |(_, old_range, new_range): (_, Range<usize>, Range<usize>)| {
        let previous_line = old[..old_range.start].last().cloned();
        (old_range.clone(), Hunk { previous_line, removed: old[old_range].to_vec(), added: new[new_range].to_vec() })
    };
    let operations =
        similar::capture_diff_slices(Algorithm::Myers, old, new).into_iter().map(|operation| operation.as_tag_tuple());
    operations.filter(|(tag, ..)| *tag != DiffTag::Equal).map(create_hunk).collect()
}

fn patch_lines<'a>(from: &[String], to: &'a [String], target: &'a [String]) -> Vec<&'a str> {
    let mut target_indexes = vec![None; from.len()];
    for operation in similar::capture_diff_slices(Algorithm::Myers, from, target) {
        if let (DiffTag::Equal, from_range, target_range) = operation.as_tag_tuple() {
            from_range.zip(target_range).for_each(|(index, target_index)| target_indexes[index] = Some(target_index));
        }
    }
    let mut kept_lines: Vec<_> = target.iter().map(|line| Some(line.as_str())).chain([None]).collect();
    let mut insertions = vec![Vec::new(); kept_lines.len()];
    for operation in similar::capture_diff_slices(Algorithm::Myers, from, to) {
        let (tag, from_range, to_range) = operation.as_tag_tuple();
        let removed_indexes: Vec<usize> = target_indexes[from_range.clone()].iter().flatten().copied().collect();
        let after_previous = || Some(target_indexes[from_range.start.checked_sub(1)?]? + 1);
        let before_next = || *target_indexes.get(from_range.end)?;
        let insertion_index = match tag {
            DiffTag::Equal => None,
            DiffTag::Insert => after_previous().or_else(before_next),
            DiffTag::Delete | DiffTag::Replace => removed_indexes.first().copied(),
        };
        if let Some(insertion_index) = insertion_index {
            removed_indexes.into_iter().for_each(|index| kept_lines[index] = None);
            insertions[insertion_index].extend(to[to_range].iter().map(String::as_str));
        }
    }
    insertions.into_iter().zip(kept_lines).flat_map(|(inserted, kept)| inserted.into_iter().chain(kept)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hunk_applies_only_where_its_context_is() {
        let check = |texts: [&str; 3], expected: &str| {
            let [from, to, target] = texts.map(|text| text.split(' ').map(String::from).collect::<Vec<_>>());
            assert_eq!(super::patch_lines(&from, &to, &target).join(" "), expected);
        };
        check(["a b", "a id b", "old a b"], "old a id b");
        check(["a b", "a id b", "old b"], "old id b");
        check(["a gcc b", "a rt b", "gcc b old"], "rt b old");
        check(["a gcc b", "a rt b", "a b"], "a b");
        check(["a b", "a id b", "error"], "error");
    }
}
