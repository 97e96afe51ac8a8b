//! What LLVM makes of a back-reference to a group with `^` or `$` in it, which is not what POSIX says.

use std::ops::Range;

use super::step::{Thread, is_at};
use super::{Edge, Item, Node, Search};

/// LLVM has a separate matcher for patterns with up to this many states.
const SMALL_PATTERN: usize = 64;
/// No line or word starts or ends in its middle.
const WITHOUT_EDGES: &[u8] = b"--";

impl Search<'_> {
    /// The back-reference must match its group's expression too, so `(^a)\1` matches nothing. A small pattern can
    /// pass only as many edges in one place as it has written, which may leave none for the back-reference.
    pub(super) fn do_edges_match_again(&self, group: usize, captured: &Range<usize>, at: usize) -> bool {
        if !self
            .list_group_items(group)
            .any(|item| matches!(item, Item::Node(node) if count_edges(node, &|_| true) > 0))
        {
            return true;
        }
        let is_used_up = captured.start == at && 2 + self.count_states() <= SMALL_PATTERN && !self.has_spare_edge(at);
        let (text, at) = if is_used_up { (WITHOUT_EDGES, 1) } else { (self.text, at) };
        let mut threads = vec![Thread::starting(at)];
        self.list_group_items(group).for_each(|item| Search { text, ..*self }.step(item, &mut threads));
        threads.iter().any(|thread| thread.at as usize == at + captured.len())
    }

    /// An edge outside any choice or repetition is needed where it stands.
    fn has_spare_edge(&self, at: usize) -> bool {
        let optional = |item: &Item| match item {
            Item::Node(node) if !matches!(node, Node::Edge(_)) => count_edges(node, &|edge| is_at(edge, self.text, at)),
            _ => 0,
        };
        self.items.iter().map(optional).sum::<usize>() > 1
    }

    fn list_group_items(&self, group: usize) -> impl Iterator<Item = &Item<'_>> {
        let from_start = self.items.iter().skip_while(move |item| !matches!(item, Item::Open(it) if *it == group));
        from_start.skip(1).take_while(move |item| !matches!(item, Item::Close(it) if *it == group))
    }

    fn count_states(&self) -> usize {
        let own = |item: &Item| match item {
            Item::Node(node) => count_states(node),
            Item::Open(_) | Item::Close(_) => 1,
            Item::BackReference(_) => 2,
            Item::Text(_) | Item::Value(_) => self.fixed(item).map_or(0, <[u8]>::len),
        };
        let copied = |item: &Item| {
            if let Item::BackReference(group) = item { self.list_group_items(*group).map(own).sum() } else { 0 }
        };
        self.items.iter().map(|item| own(item) + copied(item)).sum()
    }
}

fn count_edges(node: &Node, counts: &dyn Fn(Edge) -> bool) -> usize {
    match node {
        Node::Byte(_) => 0,
        Node::Edge(edge) => counts(*edge).into(),
        Node::Sequence(nodes) | Node::Choice(nodes) => nodes.iter().map(|node| count_edges(node, counts)).sum(),
        Node::Repeat { node, .. } => count_edges(node, counts),
    }
}

fn count_states(node: &Node) -> usize {
    match node {
        Node::Byte(_) | Node::Edge(_) => 1,
        Node::Sequence(nodes) => nodes.iter().map(count_states).sum::<usize>().max(1),
        Node::Choice(nodes) => nodes.iter().map(|node| count_states(node) + 2).sum(),
        Node::Repeat { node, min, max } => match (count_states(node), *min as usize, max.map(|max| max as usize)) {
            (once, 0, None) => once + 4,
            (once, min, None) => min * once + 2,
            (once, min, Some(max)) => min * once + (max - min) * (once + 4),
        },
    }
}
