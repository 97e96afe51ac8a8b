//! The one case in which LLVM's match is not the leftmost: `(x*|b)c` finds `c` in `bc`.
//!
//! Its matcher starts afresh wherever its states are those that it began with. That is so after the last branch of
//! a leading choice that can also be empty, unless some other part of the pattern is under way.

use super::step::{Thread, step};
use super::{Item, Node, Search};
use crate::cancellation::Cancellation;

impl Search<'_> {
    /// Where LLVM looks instead, for a match that should start at `start`.
    pub(super) fn find_restart_offset(&self, start: usize) -> Option<usize> {
        if !self.items.iter().any(|item| matches!(item, Item::Node(Node::Choice(_)))) {
            return None;
        }
        let items = self.items.iter().filter(|item| !matches!(item, Item::Open(_) | Item::Close(_)));
        let leading = items.clone().map_while(|item| match item {
            Item::Node(node) if matches_at(node, b"--", 1, 0, self.cancellation) => Some(node),
            _ => None,
        });
        leading.clone().enumerate().find_map(|(index, node)| {
            let Node::Choice(branches) = node else { return None };
            let (last, others) = branches.split_last()?;
            let length = match last {
                Node::Byte(_) => 1,
                Node::Sequence(nodes) if nodes.iter().all(|node| matches!(node, Node::Byte(_))) => nodes.len(),
                _ => return None,
            };
            let byte = *self.text.get((start + length).checked_sub(1)?)?;
            let next_takes_it = match items.clone().nth(leading.clone().count())? {
                Item::Node(node) => accepts_byte(node, byte),
                item => self.fixed(item).is_some_and(|text| {
                    let starts_at =
                        |from| text.iter().zip(&self.text[from..start + length]).all(|(own, seen)| own == seen);
                    !text.is_empty() && (start..start + length).any(starts_at)
                }),
            };
            let beside = leading.clone().enumerate().filter(|(other, _)| *other != index).map(|(_, node)| node);
            let is_alone = !next_takes_it && !beside.chain(others).any(|node| accepts_byte(node, byte));
            (length > 0 && is_alone && matches_at(last, self.text, start, length, self.cancellation))
                .then_some(start + length)
        })
    }
}

fn matches_at(node: &Node, text: &[u8], at: usize, length: usize, cancellation: &Cancellation) -> bool {
    let mut threads = vec![Thread::starting(at)];
    step(node, text, &mut threads, cancellation);
    threads.iter().any(|thread| thread.at as usize == at + length)
}

/// Whether any part of `node` accepts `byte`.
fn accepts_byte(node: &Node, byte: u8) -> bool {
    match node {
        Node::Byte(set) => set.contains(byte),
        Node::Edge(_) => false,
        Node::Sequence(nodes) | Node::Choice(nodes) => nodes.iter().any(|node| accepts_byte(node, byte)),
        Node::Repeat { node, .. } => accepts_byte(node, byte),
    }
}
