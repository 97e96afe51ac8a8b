//! POSIX extended regular expressions on bytes: the leftmost match wins, then the longest.
//!
//! A pattern is searched for once or twice, so building an automaton would cost more than it saves.
//! The syntax tree is walked directly, with a set of positions, which keeps the time polynomial.

mod anchored_groups;
mod bracket;
mod fixed;
mod lost_start;
mod parse;
mod search;
mod step;

pub use fixed::find_fixed;
pub use parse::parse;
pub use search::{Found, Search, anchor};

/// A piece of the top-level sequence of a pattern.
#[derive(Clone, Debug)]
pub enum Item<'a> {
    Text(&'a [u8]),
    /// The text that is given for this index when the search starts.
    Value(usize),
    Node(Node),
    Open(usize),
    Close(usize),
    BackReference(usize),
}

#[derive(Clone, Debug)]
pub enum Node {
    Byte(ByteSet),
    Edge(Edge),
    /// An empty one stands where a parenthesis was.
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        node: Box<Node>,
        min: u32,
        max: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Edge {
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ByteSet([u64; 4]);

impl Node {
    fn can_match_newline(&self) -> bool {
        match self {
            Node::Byte(set) => set.contains(b'\n'),
            Node::Edge(_) => false,
            Node::Sequence(nodes) | Node::Choice(nodes) => nodes.iter().any(Node::can_match_newline),
            Node::Repeat { node, .. } => node.can_match_newline(),
        }
    }
}

impl ByteSet {
    fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut set = ByteSet::default();
        set.extend(bytes);
        set
    }

    fn extend(&mut self, bytes: impl IntoIterator<Item = u8>) {
        bytes.into_iter().for_each(|byte| self.0[usize::from(byte / 64)] |= 1 << (byte % 64));
    }

    fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    fn with_both_cases(mut self) -> Self {
        let set = self;
        let letters = (b'a'..=b'z').map(|letter| [letter, letter.to_ascii_uppercase()]);
        self.extend(letters.filter(|pair| pair.iter().any(|letter| set.contains(*letter))).flatten());
        self
    }

    /// Neither `.` nor `[^x]` matches a newline.
    fn complement(mut self) -> Self {
        self.extend([b'\n']);
        ByteSet(self.0.map(|bits| !bits))
    }
}
