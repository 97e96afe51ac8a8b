//! Finds the leftmost-longest match of a sequence of items, and what its groups captured.

use std::collections::HashSet;
use std::ops::Range;

use super::step::{Thread, advance, step};
use super::{Item, Node, find_fixed};
use crate::cancellation::Cancellation;

/// The steps that one match may spend on back-references, which can take exponential time.
const MAX_BACKTRACK_STEPS: usize = 50_000_000;

pub struct Search<'a> {
    pub cancellation: &'a Cancellation<'a>,
    pub items: &'a [Item<'a>],
    pub values: &'a [Vec<u8>],
    /// Its start and end count as the edges of a line.
    pub text: &'a [u8],
    pub ignore_case: bool,
    /// How many groups to report; zero if none is requested.
    pub groups: usize,
    /// The pattern's `anchor` is known not to occur before this.
    pub anchor_from: usize,
}

#[derive(Clone, Debug)]
pub struct Found {
    pub span: Range<usize>,
    /// Indexed by group number.
    pub groups: Vec<Range<usize>>,
}

/// The search was given up.
pub struct TooComplex;

/// The longest fixed text that every match contains.
pub fn anchor<'a>(items: &[Item<'a>]) -> Option<&'a [u8]> {
    let texts = items.iter().filter_map(|item| if let Item::Text(text) = item { Some(*text) } else { None });
    texts.max_by_key(|text| text.len())
}

impl Search<'_> {
    pub fn run(&self) -> Result<Option<Found>, TooComplex> {
        if let [Item::Text(needle)] = self.items {
            let at = self.find(needle, self.anchor_from);
            return Ok(at.map(|at| Found { span: at..at + needle.len(), groups: Vec::new() }));
        }
        // Variables that are all empty leave LLVM an empty expression, which matches nothing.
        if !self.items.is_empty() && self.items.iter().all(|item| self.fixed(item).is_some_and(<[u8]>::is_empty)) {
            return Ok(None);
        }
        let has_references = self.items.iter().any(|item| matches!(item, Item::BackReference(_)));
        let (mut from, mut width, mut budget) = (0, 16, MAX_BACKTRACK_STEPS);
        while let Some(starts) = self.find_next_starts(from, width).filter(|_| !self.cancellation.poll(1)) {
            from = starts.end;
            width = starts.len().max(width / 2) * 2;
            if has_references {
                for start in starts {
                    if let Some(found) = self.assign_groups(start, None, &mut budget)? {
                        return Ok(Some(found));
                    }
                }
            } else if let Some(span) = self.find_leftmost_longest(starts) {
                if let Some(restart) = self.find_restart_offset(span.start) {
                    from = restart;
                    continue;
                }
                if self.groups == 0 {
                    return Ok(Some(Found { span, groups: Vec::new() }));
                }
                return self.assign_groups(span.start, Some(span.end), &mut budget);
            }
        }
        Ok(None)
    }

    /// The next positions at which a match could start: a fixed text must follow on the same line.
    fn find_next_starts(&self, from: usize, width: usize) -> Option<Range<usize>> {
        let up_to_width =
            |start: usize, end: usize| Some(start..end.min(start + width)).filter(|range| !range.is_empty());
        let fixed = self.items.iter().enumerate().filter_map(|(index, item)| Some((index, self.fixed(item)?)));
        let Some((index, needle)) = fixed.max_by_key(|(index, text)| (text.len(), usize::MAX - index)) else {
            return up_to_width(from, self.text.len() + 1);
        };
        let known = if anchor(self.items) == Some(needle) { self.anchor_from } else { 0 };
        let at = self.find(needle, from.max(known))?;
        let before = &self.items[..index];
        let spans_lines = before.iter().any(|item| match item {
            Item::Node(node) => node.can_match_newline(),
            _ => self.fixed(item).is_some_and(|text| text.contains(&b'\n')),
        });
        if spans_lines {
            return Some(from..at + 1);
        }
        // Each failure widens the window, so that a long line is not walked once for each occurrence.
        let stretch = &self.text[at..self.text.len().min(at + width)];
        let end = at + 1 + memchr::memchr(b'\n', stretch).unwrap_or(stretch.len());
        let line_start = || memchr::memrchr(b'\n', &self.text[from..at]).map_or(from, |newline| from + newline + 1);
        Some(if before.is_empty() { at } else { line_start() }..end)
    }

    pub(super) fn fixed<'s>(&'s self, item: &'s Item) -> Option<&'s [u8]> {
        match item {
            Item::Text(text) => Some(text),
            Item::Value(index) => Some(&self.values[*index]),
            _ => None,
        }
    }

    fn find(&self, needle: &[u8], from: usize) -> Option<usize> {
        let rest = self.text.get(from..)?;
        let offset = match needle.first() {
            Some(first) if self.ignore_case => {
                memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), rest)
                    .find(|at| self.has_at(needle, from + at))
            }
            _ => find_fixed(rest, needle),
        };
        Some(from + offset?)
    }

    fn has_at(&self, needle: &[u8], at: usize) -> bool {
        self.text.get(at..at + needle.len()).is_some_and(|text| {
            if self.ignore_case {
                text.eq_ignore_ascii_case(needle)
            } else {
                text.first() == needle.first() && text == needle
            }
        })
    }

    pub(super) fn step(&self, item: &Item, threads: &mut Vec<Thread>) {
        if let Item::Node(node) = item {
            step(node, self.text, threads, self.cancellation);
        } else if let Some(text) = self.fixed(item) {
            advance(threads, text.len(), |at| self.has_at(text, at));
        }
    }

    fn find_leftmost_longest(&self, starts: Range<usize>) -> Option<Range<usize>> {
        let mut threads: Vec<_> = starts.map(Thread::starting).collect();
        self.items.iter().for_each(|item| self.step(item, &mut threads));
        let best = threads.iter().min_by_key(|thread| (thread.origin, u32::MAX - thread.at))?;
        Some(best.origin as usize..best.at as usize)
    }

    /// Shares a match out among the items, each taking as much as lets the rest match. With no `end`
    /// known (back-references make it depend on the sharing), the first of the longest matches wins.
    fn assign_groups(&self, start: usize, end: Option<usize>, budget: &mut usize) -> Result<Option<Found>, TooComplex> {
        if self.items.first().and_then(|item| self.fixed(item)).is_some_and(|text| !self.has_at(text, start)) {
            return Ok(None);
        }
        let mut groups = vec![0..0; self.groups + 1];
        let mut best: Option<Found> = None;
        let mut tried = HashSet::new();
        let mut pending = vec![(0, start)];
        let (mut ends, mut has_backtracked) = (Vec::new(), false);
        while let Some((index, at)) = pending.pop().filter(|_| !self.cancellation.poll(1)) {
            let Some(item) = self.items.get(index) else {
                if end == Some(at) {
                    return Ok(Some(Found { span: start..at, groups }));
                } else if end.is_none() && best.as_ref().is_none_or(|best| at > best.span.end) {
                    best = Some(Found { span: start..at, groups: groups.clone() });
                }
                has_backtracked = true;
                continue;
            };
            if has_backtracked && end.is_some() && !tried.insert((index, at)) {
                continue;
            }
            self.compute_ends(item, at, end.is_none(), &mut groups, &mut ends);
            has_backtracked |= ends.is_empty();
            *budget = budget.checked_sub(if end.is_none() { ends.len() } else { 0 }).ok_or(TooComplex)?;
            let within = ends.iter().map(|thread| thread.at as usize).filter(|at| end.is_none_or(|end| *at <= end));
            pending.extend(within.map(|at| (index + 1, at)));
        }
        Ok(best)
    }

    /// Where `item` can end if it starts `at`, the preferred end last.
    fn compute_ends(
        &self,
        item: &Item,
        at: usize,
        in_order: bool,
        groups: &mut [Range<usize>],
        ends: &mut Vec<Thread>,
    ) {
        ends.clear();
        ends.push(Thread::starting(at));
        match item {
            Item::Open(number) => groups[*number].start = at,
            Item::Close(number) => groups[*number].end = at,
            Item::BackReference(number) => {
                let captured = self.text.get(groups[*number].clone()).unwrap_or_default();
                advance(ends, captured.len(), |at| {
                    self.text[at..].starts_with(captured) && self.do_edges_match_again(*number, &groups[*number], at)
                });
            }
            // Beside a back-reference, LLVM prefers the first alternative to the longest.
            Item::Node(Node::Choice(branches)) if in_order => {
                ends.clear();
                for branch in branches.iter().rev() {
                    let mut threads = vec![Thread::starting(at)];
                    step(branch, self.text, &mut threads, self.cancellation);
                    ends.append(&mut threads);
                }
            }
            _ => self.step(item, ends),
        }
    }
}
