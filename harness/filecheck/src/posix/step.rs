//! Moves a set of partial matches across one node.

use std::collections::BTreeMap;

use super::{ByteSet, Edge, Node};
use crate::cancellation::Cancellation;

/// A partial match. A set of them is sorted by `at`, and keeps the leftmost origin for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thread {
    pub at: u32,
    pub origin: u32,
}

impl Thread {
    pub fn starting(at: usize) -> Self {
        Thread { at: at as u32, origin: at as u32 }
    }
}

pub fn step(node: &Node, text: &[u8], threads: &mut Vec<Thread>, cancellation: &Cancellation) {
    if threads.is_empty() || cancellation.poll(threads.len()) {
        return threads.clear();
    }
    match node {
        Node::Byte(set) => advance(threads, 1, |at| text.get(at).is_some_and(|byte| set.contains(*byte))),
        Node::Edge(edge) => advance(threads, 0, |at| is_at(*edge, text, at)),
        Node::Sequence(nodes) => nodes.iter().for_each(|node| step(node, text, threads, cancellation)),
        Node::Choice(branches) => {
            let before = std::mem::take(threads);
            for branch in branches {
                let mut after = before.clone();
                step(branch, text, &mut after, cancellation);
                threads.append(&mut after);
            }
            normalize(threads);
        }
        Node::Repeat { node, min, max } => {
            (0..*min).for_each(|_| step(node, text, threads, cancellation));
            match (&**node, max) {
                (Node::Byte(set), None) => *threads = step_byte_run(set, text, threads),
                _ => repeat(node, max.map_or(u32::MAX, |max| max - min), text, threads, cancellation),
            }
        }
    }
}

/// Keeps the threads that stand where `predicate`, and moves them on by `length`.
pub fn advance(threads: &mut Vec<Thread>, length: usize, predicate: impl Fn(usize) -> bool) {
    threads.retain_mut(|thread| {
        let kept = predicate(thread.at as usize);
        thread.at += length as u32;
        kept
    });
}

fn normalize(threads: &mut Vec<Thread>) {
    threads.sort();
    threads.dedup_by_key(|thread| thread.at);
}

/// `set*`, in one pass over the text.
fn step_byte_run(set: &ByteSet, text: &[u8], threads: &[Thread]) -> Vec<Thread> {
    let mut after = Vec::with_capacity(threads.len() + 32);
    let mut carried = u32::MAX;
    for (index, thread) in threads.iter().enumerate() {
        let origin = thread.origin.min(carried);
        let next = threads.get(index + 1).map(|next| next.at);
        let stretch = &text[thread.at as usize..next.map_or(text.len(), |next| next as usize)];
        let end = thread.at + stretch.iter().take_while(|byte| set.contains(**byte)).count() as u32;
        let joins_next = Some(end) == next;
        after.extend((thread.at..end + u32::from(!joins_next)).map(|at| Thread { at, origin }));
        carried = if joins_next { origin } else { u32::MAX };
    }
    after
}

/// Up to `rounds` more of `node`. The leftmost origins go first, so that a position is seldom visited twice.
fn repeat(node: &Node, rounds: u32, text: &[u8], threads: &mut Vec<Thread>, cancellation: &Cancellation) {
    if rounds != u32::MAX {
        let mut frontier = threads.clone();
        for _ in 0..rounds {
            step(node, text, &mut frontier, cancellation);
            threads.extend(&frontier);
        }
        return normalize(threads);
    }
    threads.sort_by_key(|thread| thread.origin);
    let mut reached = BTreeMap::new();
    for same_origin in threads.chunk_by(|left, right| left.origin == right.origin) {
        let mut frontier = same_origin.to_vec();
        while !frontier.is_empty() {
            frontier.retain(|thread| !reached.contains_key(&thread.at));
            reached.extend(frontier.iter().map(|thread| (thread.at, thread.origin)));
            step(node, text, &mut frontier, cancellation);
        }
    }
    *threads = reached.into_iter().map(|(at, origin)| Thread { at, origin }).collect();
}

pub fn is_at(edge: Edge, text: &[u8], at: usize) -> bool {
    let (before, after) = (at.checked_sub(1).map(|at| text[at]), text.get(at).copied());
    let in_word = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    match edge {
        Edge::LineStart => before.is_none_or(|byte| byte == b'\n'),
        Edge::LineEnd => after.is_none_or(|byte| byte == b'\n'),
        Edge::WordStart => !in_word(before) && in_word(after),
        Edge::WordEnd => in_word(before) && !in_word(after),
    }
}
