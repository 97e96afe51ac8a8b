//! Stores several releases' versions of one text in one file. A line that only some releases have starts with a tag,
//! such as `[19-21]`.

use std::collections::{BTreeMap, BTreeSet};

use similar::{Algorithm, DiffTag};

use crate::releases::Releases;

/// Each line of `versions` once, tagged unless every release has it.
pub fn merge_versions(versions: &BTreeMap<u32, Vec<String>>) -> Vec<String> {
    let mut merged: Vec<(&str, BTreeSet<u32>)> = Vec::new();
    for (&release, lines) in versions {
        let old_lines: Vec<&str> = merged.iter().map(|(line, _)| *line).collect();
        let new_lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let mut old_entries = std::mem::take(&mut merged).into_iter();
        for operation in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
            let (tag, old_range, new_range) = operation.as_tag_tuple();
            for (line, mut releases) in old_entries.by_ref().take(old_range.len()) {
                releases.extend((tag == DiffTag::Equal).then_some(release));
                merged.push((line, releases));
            }
            if tag != DiffTag::Equal {
                merged.extend(new_lines[new_range].iter().map(|line| (*line, BTreeSet::from([release]))));
            }
        }
    }
    let format_line = |(line, releases): (&str, BTreeSet<u32>)| match releases.len() == versions.len() {
        true => line.to_owned(),
        false => format!("[{}] {line}", Releases::from_set(&releases, versions.keys().last().copied())),
    };
    merged.into_iter().map(format_line).collect()
}

/// `line` without its tag, or `None` if the tag excludes `release`.
pub fn select_line(line: &str, release: Option<u32>) -> Result<Option<&str>, String> {
    let Some(tagged) = line.strip_prefix('[') else { return Ok(Some(line)) };
    let (tag, rest) = tagged.split_once("] ").ok_or("a release tag has the form `[19-21] `")?;
    let releases: Releases = tag.parse()?;
    let release = release.ok_or("this line has a release tag, but no `releases:` line lists what was recorded")?;
    Ok(releases.covers(Some(release)).then_some(rest))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_line_of_the_newest_release_has_an_open_range() {
        let versions = [(19, "a b"), (20, "a b c"), (21, "a c")];
        let versions = versions.map(|(release, text)| (release, text.split(' ').map(String::from).collect()));
        assert_eq!(merge_versions(&versions.into()), ["a", "[19-20] b", "[20+] c"]);
    }

    proptest! {
        #[test]
        fn every_version_reads_back(
            versions in prop::collection::btree_map(19..25u32, prop::collection::vec("[a-d]", 0..8), 1..5),
        ) {
            let merged = merge_versions(&versions);
            for (release, lines) in &versions {
                let selected = merged.iter().filter_map(|line| select_line(line, Some(*release)).unwrap());
                prop_assert_eq!(&selected.collect::<Vec<_>>(), lines);
            }
        }
    }
}
