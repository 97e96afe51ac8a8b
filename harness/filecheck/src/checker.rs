//! Matches the directives against the input, in FileCheck's order.

use std::collections::HashMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::cancellation::Cancellation;
use crate::directive::{CheckFile, Directive, Kind};
use crate::explain::Explainer;
use crate::options::Options;
use crate::pattern::Attempt;
use crate::variables::Values;

/// From this size on, one pass over the input for a whole `-DAG` group beats a pass for each member.
const LARGE_GROUP: usize = 256;

/// A search for fixed text covers about this many bytes in the time of one step of a regular expression.
const BYTES_PER_STEP: usize = 16;

type Span = Range<usize>;

pub struct Checker<'a, 'e> {
    pub cancellation: &'e Cancellation<'e>,
    pub file: &'a CheckFile<'a>,
    pub input: &'a [u8],
    pub options: &'a Options,
    pub values: Values<'a>,
    pub explainer: &'e mut Explainer<'a>,
}

impl<'a> Checker<'a, '_> {
    /// Labels cut the input into blocks; a failure in one does not stop the next.
    pub fn check_all(mut self) -> bool {
        let (mut start, mut passed) = (0, true);
        for (number, block) in
            self.file.directives.split_inclusive(|directive| directive.kind == Kind::Label).enumerate()
        {
            let mut end = self.input.len();
            if let Some(label) = block.last().filter(|last| last.kind == Kind::Label) {
                let Some(found) = self.expect(label, start..end) else { return false };
                end = found.end;
            }
            if number > 0 && self.options.enable_var_scope {
                self.values.clear_local_variables();
            }
            let mut steps = block.split_inclusive(|directive| directive.kind.is_positive());
            if self.cancellation.poll(0) {
                return false;
            }
            passed &= steps.try_fold(start, |from, step| self.step(step, from..end)).is_some();
            start = end;
        }
        passed
    }

    /// Checks a positive directive and those that lead up to it. Returns where its match ends.
    fn step(&mut self, directives: &'a [Directive<'a>], mut region: Span) -> Option<usize> {
        let (positive, leading) = directives.split_last()?;
        let mut excluded: Vec<_> = self.file.implicit.iter().collect();
        for group in leading.chunk_by(|left, right| left.kind == right.kind) {
            if group[0].kind == Kind::Not {
                excluded.extend(group);
            } else {
                let covered = self.match_dag_group(group, region.clone())?;
                self.exclude(&std::mem::take(&mut excluded), region.start..covered.start)?;
                region.start = covered.end;
            }
        }
        let found = self.expect(positive, region.clone())?;
        let skipped = region.start..found.start;
        let expected_breaks = match positive.kind {
            Kind::Next | Kind::Empty => Some(1),
            Kind::Same => Some(0),
            _ => None,
        };
        if let Some(expected) = expected_breaks {
            let mut starts = find_line_starts(&self.input[skipped.clone()]);
            let (first, second) = (starts.next(), starts.next());
            if usize::from(first.is_some()) + usize::from(second.is_some()) != expected {
                self.explainer.report_wrong_line(positive, &skipped, found, first.map(|offset| skipped.start + offset));
                return None;
            }
        }
        self.exclude(&excluded, skipped).map(|()| found.end)
    }

    fn search(&mut self, directive: &Directive<'a>, region: Span, anchor_from: usize) -> Attempt<'a> {
        let mut attempt =
            directive.pattern.search(self.input, region.clone(), anchor_from, &mut self.values, self.cancellation);
        let end = attempt.found.as_ref().map_or(region.end, |found| found.end);
        if self.cancellation.poll(1 + end.saturating_sub(region.start) / BYTES_PER_STEP) {
            return Attempt { found: None, ..attempt };
        }
        match (directive.kind, &mut attempt.found) {
            (Kind::End, found) => *found = Some(region.end..region.end),
            // The newline that ends the previous line is not part of the match.
            (Kind::Empty, Some(found)) => found.start += 1,
            _ => {}
        }
        attempt
    }

    /// Returns the span from the first of the directive's matches to the last.
    fn expect(&mut self, directive: &'a Directive<'a>, mut region: Span) -> Option<Span> {
        let count = if let Kind::Plain { count } = directive.kind { count } else { 1 };
        let mut start = None;
        for ordinal in 1..=count {
            let attempt = self.search(directive, region.clone(), 0);
            self.explainer.attempt(directive, &attempt, ordinal);
            let found = attempt.found?;
            start.get_or_insert(found.start);
            if found.end == region.start && ordinal > 1000 {
                break;
            }
            region.start = found.end;
        }
        Some(start?..region.start)
    }

    /// Reports every excluded pattern that is found, not only the first.
    fn exclude(&mut self, directives: &[&'a Directive<'a>], region: Span) -> Option<()> {
        let mut clean = true;
        for directive in directives {
            let attempt = self.search(directive, region.clone(), 0);
            self.explainer.attempt(directive, &attempt, 1);
            clean &= attempt.found.is_none() && attempt.diagnostics.is_empty();
        }
        clean.then_some(())
    }

    /// Matches a `-DAG` group, and returns the span that its matches cover.
    fn match_dag_group(&mut self, group: &'a [Directive<'a>], region: Span) -> Option<Span> {
        let first_anchors = find_first_anchors(group, self.input, region.clone());
        let mut taken: Vec<Span> = Vec::new();
        let mut resume = (region.start, 0);
        for (index, directive) in group.iter().enumerate() {
            // A repeat of the previous directive would discard the same matches again.
            let repeats = index > 0 && is_repeat(&group[index - 1], directive) && !self.options.very_verbose;
            let (mut from, mut slot) = if repeats { resume } else { (region.start, 0) };
            let anchor_from =
                directive.pattern.anchor().and_then(|anchor| first_anchors.get(anchor)).map_or(0, |at| *at);
            loop {
                resume = (from, slot);
                let attempt = self.search(directive, from..region.end, anchor_from);
                let overlapped = attempt.found.as_ref().filter(|_| !self.options.allow_dag_overlap).and_then(|found| {
                    slot += taken[slot..].partition_point(|earlier| earlier.end <= found.start);
                    taken.get(slot).filter(|earlier| earlier.start < found.end).cloned()
                });
                let Some(earlier) = overlapped else {
                    self.explainer.attempt(directive, &attempt, 1);
                    taken.insert(slot, attempt.found?);
                    break;
                };
                self.explainer.report_discarded(directive, &attempt, &earlier);
                (from, slot) = (earlier.end, slot + 1);
            }
        }
        Some(taken.iter().map(|span| span.start).min()?..taken.iter().map(|span| span.end).max()?)
    }
}

fn is_repeat(previous: &Directive, next: &Directive) -> bool {
    let text = next.pattern.text.rest;
    let varies = next.pattern.defines_variables() || text.contains(&b'@');
    previous.pattern.text.rest == text && previous.literal == next.literal && !varies
}

/// Where the fixed text of each pattern in a large group first occurs.
fn find_first_anchors<'a>(group: &[Directive<'a>], input: &[u8], region: Span) -> HashMap<&'a [u8], usize> {
    let mut first = HashMap::new();
    if group.len() < LARGE_GROUP {
        return first;
    }
    let mut anchors: Vec<_> = group.iter().filter_map(|directive| directive.pattern.anchor()).collect();
    anchors.sort_unstable();
    anchors.dedup();
    let Ok(searcher) = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(&anchors) else {
        return first;
    };
    for found in searcher.find_overlapping_iter(&input[region.clone()]) {
        first.entry(anchors[found.pattern()]).or_insert(region.start + found.start());
        if first.len() == anchors.len() {
            break;
        }
    }
    first
}

/// The offset after each line break, where CR LF and LF CR count as one.
fn find_line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let next = |from: usize| {
        let at = from + memchr::memchr2(b'\n', b'\r', &text[from..])?;
        Some(at + if matches!(text[at..], [b'\r', b'\n', ..] | [b'\n', b'\r', ..]) { 2 } else { 1 })
    };
    std::iter::successors(next(0), move |from| next(*from))
}
