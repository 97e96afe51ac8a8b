//! Finds the few waivers that can match a finding, so that time does not grow with findings times waivers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aho_corasick::AhoCorasick;

use super::pattern::Pattern;

/// Each waiver is filed under its rarest literal, which any text that it matches must contain.
#[derive(Debug)]
pub struct Index {
    by_sentence: Literals,
    by_command: Literals,
    without_literal: Vec<usize>,
}

#[derive(Debug)]
struct Literals {
    searcher: AhoCorasick,
    /// For each literal, the indices of its waivers.
    waiver_indices: Vec<Vec<usize>>,
}

impl Index {
    /// Takes each waiver's patterns for the sentence and for the command.
    pub fn new<'a>(patterns: impl Iterator<Item = (&'a Pattern, Option<&'a Pattern>)>) -> Self {
        let list_keys = |(sentence, command): (&'a Pattern, Option<&'a Pattern>)| {
            let of_command = command.into_iter().flat_map(Pattern::literals).map(|literal| (1, literal));
            sentence.literals().map(|literal| (0, literal)).chain(of_command).collect::<Vec<(usize, _)>>()
        };
        let keys: Vec<_> = patterns.map(list_keys).collect();
        let mut counts: HashMap<_, usize> = HashMap::new();
        keys.iter().flatten().for_each(|key| *counts.entry(key).or_default() += 1);
        let (mut tables, mut without_literal) = ([BTreeMap::new(), BTreeMap::new()], Vec::new());
        for (index, keys) in keys.iter().enumerate() {
            match keys.iter().min_by_key(|key| (counts[key], std::cmp::Reverse(key.1.len()))) {
                Some(&(table, literal)) => tables[table].entry(literal).or_insert_with(Vec::new).push(index),
                None => without_literal.push(index),
            }
        }
        let [by_sentence, by_command] = tables.map(|table| Literals {
            searcher: AhoCorasick::new(table.keys()).expect("waiver files are far below the searcher's size limit"),
            waiver_indices: table.into_values().collect(),
        });
        Self { by_sentence, by_command, without_literal }
    }

    pub fn find_candidates(&self, sentence: &str, command: &str) -> BTreeSet<usize> {
        let mut candidates: BTreeSet<_> = self.without_literal.iter().copied().collect();
        for (literals, text) in [(&self.by_sentence, sentence), (&self.by_command, command)] {
            if !literals.waiver_indices.is_empty() {
                candidates.extend(
                    literals
                        .searcher
                        .find_overlapping_iter(text)
                        .flat_map(|found| &literals.waiver_indices[found.pattern()]),
                );
            }
        }
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_waivers_that_share_a_rare_literal_are_candidates() {
        let patterns: Vec<_> =
            (0..1000).map(|number| (Pattern::new("* is gone"), Pattern::new(&format!("*/file{number}.c*")))).collect();
        let index = Index::new(patterns.iter().map(|(sentence, command)| (sentence, Some(command))));
        assert_eq!(index.find_candidates("-a is gone", "-c src/file17.c"), [17].into());
    }
}
