//! Guesses where in the input a pattern that did not match was meant to.

use super::segments::{Segment, segments};
use crate::directive::Directive;
use crate::options::Options;

const SEARCHED_BYTES: usize = 4096;
const MAX_DISTANCE: usize = 50;

/// What LLVM compares the input with: a fixed pattern, or else one regular expression without the variables' values.
pub fn format_example(directive: &Directive, options: &Options) -> Vec<u8> {
    let text = directive.pattern.text;
    if directive.literal
        || (!options.match_full_lines && segments(text).all(|segment| matches!(segment, Segment::Text(_))))
    {
        return text.rest.to_vec();
    }
    let escaped = |byte: &u8| b"()^$|*+?.[]\\{}".contains(byte).then_some(b'\\').into_iter().chain([*byte]);
    let spell = |segment| match segment {
        Segment::Text(text) => text.iter().flat_map(escaped).collect(),
        Segment::Regex(regex) if regex.contains(&b'|') => [b"(", regex, b")"].concat(),
        Segment::Regex(regex) => regex.to_vec(),
        Segment::Block(mut block) => match block.take_through(b':') {
            Some(name) if name.starts_with("#") => {
                if block.is_empty() {
                    b"([0-9]+)".to_vec()
                } else {
                    b"()".to_vec()
                }
            }
            Some(_) => [b"(", block.rest, b")"].concat(),
            None => Vec::new(),
        },
    };
    let (start, end) = match (options.match_full_lines, options.strict_whitespace) {
        (false, _) => ("", ""),
        (true, false) => ("^ *", " *$"),
        (true, true) => ("^", "$"),
    };
    start.bytes().chain(segments(text).flat_map(spell)).chain(end.bytes()).collect()
}

/// The offset of the text nearest to `pattern`, unless that is the start or nothing is near.
pub fn nearest(pattern: &[u8], text: &[u8]) -> Option<usize> {
    if pattern.len() > SEARCHED_BYTES {
        return None;
    }
    // In hundredths of an edit: each line passed costs one.
    let (mut best, mut lowest_cost, mut lines) = (0, MAX_DISTANCE * 100, 0);
    for (offset, byte) in text.iter().enumerate().take(SEARCHED_BYTES) {
        lines += usize::from(*byte == b'\n');
        if matches!(byte, b' ' | b'\t') {
            continue;
        }
        let candidate = &text[offset..text.len().min(offset + pattern.len())];
        let candidate = &candidate[..memchr::memchr(b'\n', candidate).unwrap_or(candidate.len())];
        let cost = compute_bounded_distance(pattern, candidate, lowest_cost / 100).map(|edits| edits * 100 + lines);
        if let Some(cost) = cost.filter(|cost| *cost < lowest_cost) {
            (best, lowest_cost) = (offset, cost);
        }
    }
    (best > 0).then_some(best)
}

/// The edit distance, if it is at most `limit`; only the band of the table that could hold it is filled.
fn compute_bounded_distance(pattern: &[u8], candidate: &[u8], limit: usize) -> Option<usize> {
    if pattern.len() - candidate.len() > limit {
        return None;
    }
    let mut row: Vec<usize> = (0..=pattern.len()).collect();
    for (index, byte) in candidate.iter().enumerate() {
        let band = index.saturating_sub(limit)..pattern.len().min(index + limit + 1);
        let mut diagonal = std::mem::replace(&mut row[band.start], index + 1);
        for column in band.clone() {
            let replaced = diagonal + usize::from(pattern[column] != *byte);
            diagonal = row[column + 1];
            row[column + 1] = replaced.min(diagonal.min(row[column]) + 1);
        }
        if row[band.start..=band.end].iter().all(|edits| *edits > limit) {
            return None;
        }
    }
    row.pop().filter(|edits| *edits <= limit)
}
