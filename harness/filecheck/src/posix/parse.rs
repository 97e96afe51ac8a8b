//! Parses a regular expression, with the errors of LLVM's `regcomp`.

use super::{ByteSet, Edge, Item, Node, bracket};
use crate::source::Cursor;

const MAX_NESTING_DEPTH: usize = 100;
const MAX_REPEAT_COUNT: u32 = 255;
/// The most copies of one atom that nested counts may ask for.
const MAX_EXPANSION: u64 = 100_000;
const BAD_REPETITION: &str = "repetition-operator operand invalid";
const BAD_COUNT: &str = "invalid repetition count(s)";
const UNBALANCED: &str = "parentheses not balanced";

type Parsed<T> = Result<T, &'static str>;

/// Appends the expression to `items`. `groups` counts the groups of the whole pattern so far.
pub fn parse<'a>(text: &'a [u8], ignore_case: bool, groups: &mut usize, items: &mut Vec<Item<'a>>) -> Parsed<()> {
    let mut parser =
        Parser { cursor: Cursor { rest: text, at: 0 }, ignore_case, first_group: *groups, groups, open: vec![] };
    parser.choice(items)
}

struct Parser<'a, 'g> {
    cursor: Cursor<'a>,
    ignore_case: bool,
    first_group: usize,
    groups: &'g mut usize,
    open: Vec<usize>,
}

impl<'a> Parser<'a, '_> {
    fn choice(&mut self, items: &mut Vec<Item<'a>>) -> Parsed<()> {
        let start = items.len();
        self.parse_branch(items)?;
        if self.cursor.starts_with("|") {
            let mut branches = vec![self.fold(items, start)?];
            while self.cursor.eat("|") {
                self.parse_branch(items)?;
                branches.push(self.fold(items, start)?);
            }
            items.push(Item::Node(Node::Choice(branches)));
        }
        Ok(())
    }

    fn parse_branch(&mut self, items: &mut Vec<Item<'a>>) -> Parsed<()> {
        let start = self.cursor.at;
        while self.cursor.peek().is_some_and(|byte| byte != b'|' && (byte != b')' || self.open.is_empty())) {
            self.parse_piece(items)?;
        }
        if self.cursor.at == start { Err("empty (sub)expression") } else { Ok(()) }
    }

    fn parse_piece(&mut self, items: &mut Vec<Item<'a>>) -> Parsed<()> {
        let (start, is_caret) = (items.len(), self.cursor.starts_with("^"));
        self.parse_atom(items)?;
        if !self.is_at_repetition() {
            return Ok(());
        } else if is_caret {
            return Err(BAD_REPETITION);
        }
        let (min, max) = match self.cursor.pop() {
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'?') => (0, Some(1)),
            _ => self.parse_bounds()?,
        };
        let repeat = Node::Repeat { node: Box::new(self.fold(items, start)?), min, max };
        if expansion(&repeat) > MAX_EXPANSION {
            return Err("nested repetition counts multiply to more than 100000");
        }
        items.push(Item::Node(repeat));
        if self.is_at_repetition() { Err(BAD_REPETITION) } else { Ok(()) }
    }

    fn is_at_repetition(&self) -> bool {
        matches!(self.cursor.rest, [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..])
    }

    fn parse_atom(&mut self, items: &mut Vec<Item<'a>>) -> Parsed<()> {
        if self.is_at_repetition() {
            return Err(BAD_REPETITION);
        }
        let first = self.cursor.take(1).rest;
        let item = match first {
            b"(" => return self.group(items),
            b")" => return Err(UNBALANCED),
            b"^" => Item::Node(Node::Edge(Edge::LineStart)),
            b"$" => Item::Node(Node::Edge(Edge::LineEnd)),
            b"." => Item::Node(Node::Byte(ByteSet::default().complement())),
            b"[" => Item::Node(bracket::parse(&mut self.cursor, self.ignore_case)?),
            b"\\" => match self.cursor.take(1).rest {
                [] => return Err("trailing backslash (\\)"),
                [digit @ b'1'..=b'9'] => self.parse_back_reference(usize::from(digit - b'0'))?,
                escaped => Item::Text(escaped),
            },
            _ => Item::Text(first),
        };
        items.push(item);
        Ok(())
    }

    /// The number must be valid within this expression, yet counts the groups of the whole pattern.
    fn parse_back_reference(&self, number: usize) -> Parsed<Item<'a>> {
        let own = self.first_group + number;
        if own > *self.groups || self.open.contains(&own) {
            return Err("invalid backreference number");
        }
        Ok(Item::BackReference(number))
    }

    fn group(&mut self, items: &mut Vec<Item<'a>>) -> Parsed<()> {
        if self.cursor.is_empty() {
            return Err(UNBALANCED);
        } else if self.open.len() == MAX_NESTING_DEPTH {
            return Err("parentheses nest more than 100 deep");
        }
        *self.groups += 1;
        let number = *self.groups;
        self.open.push(number);
        items.push(Item::Open(number));
        if !self.cursor.starts_with(")") {
            self.choice(items)?;
        }
        self.open.pop();
        items.push(Item::Close(number));
        if self.cursor.eat(")") { Ok(()) } else { Err(UNBALANCED) }
    }

    fn parse_bounds(&mut self) -> Parsed<(u32, Option<u32>)> {
        let count = |cursor: &mut Cursor| cursor.number().filter(|count| *count <= MAX_REPEAT_COUNT).ok_or(BAD_COUNT);
        let min = count(&mut self.cursor)?;
        let max = match (self.cursor.eat(","), self.cursor.peek()) {
            (false, _) => Some(min),
            (true, Some(b'0'..=b'9')) => Some(count(&mut self.cursor)?),
            (true, _) => None,
        };
        if max.is_some_and(|max| max < min) {
            Err(BAD_COUNT)
        } else if self.cursor.eat("}") {
            Ok((min, max))
        } else {
            Err(if self.cursor.find(b'}').is_some() { BAD_COUNT } else { "braces not balanced" })
        }
    }

    /// Turns the items from `start` on into one node.
    fn fold(&self, items: &mut Vec<Item<'a>>, start: usize) -> Parsed<Node> {
        let mut nodes = Vec::new();
        for item in items.drain(start..) {
            match item {
                Item::Text(text) => nodes.extend(text.iter().map(|byte| {
                    let set = ByteSet::of([*byte]);
                    Node::Byte(if self.ignore_case { set.with_both_cases() } else { set })
                })),
                Item::Node(node) => nodes.push(node),
                Item::Open(_) | Item::Close(_) => nodes.push(Node::Sequence(Vec::new())),
                Item::Value(_) => {}
                Item::BackReference(_) => return Err("a back-reference may not be repeated or be an alternative"),
            }
        }
        Ok(if nodes.len() == 1 { nodes.remove(0) } else { Node::Sequence(nodes) })
    }
}

fn expansion(node: &Node) -> u64 {
    match node {
        Node::Byte(_) | Node::Edge(_) => 1,
        Node::Sequence(nodes) | Node::Choice(nodes) => nodes.iter().map(expansion).max().unwrap_or(1),
        Node::Repeat { node, min, max } => expansion(node) * u64::from(max.unwrap_or(min + 1).max(1)),
    }
}
