//! Metadata nodes, numbered as LLVM prints them.

use std::fmt::Write;

/// A node's text, in pieces around its children.
#[derive(Clone, PartialEq)]
pub struct Node {
    pieces: Vec<String>,
    children: Vec<Node>,
}

impl Node {
    pub fn tuple(operands: impl std::fmt::Display) -> Self {
        Self::new([format!("!{{{operands}}}")], [])
    }

    /// A child stands between each piece and the next.
    pub fn new(pieces: impl IntoIterator<Item = impl Into<String>>, children: impl Into<Vec<Node>>) -> Self {
        Self { pieces: pieces.into_iter().map(Into::into).collect(), children: children.into() }
    }
}

#[derive(Default)]
pub struct Metadata {
    lists: Vec<(&'static str, Vec<Node>)>,
}

impl Metadata {
    /// Appends to a named list, which is created if need be.
    pub fn add(&mut self, list: &'static str, node: Node) {
        match self.lists.iter_mut().find(|own| own.0 == list) {
            Some(own) => own.1.push(node),
            None => self.lists.push((list, vec![node])),
        }
    }

    pub fn text(&self) -> String {
        let (mut text, mut numbered) = (String::from("\n"), Vec::new());
        for (name, nodes) in &self.lists {
            let members: Vec<_> = nodes.iter().map(|node| format!("!{}", number(node, &mut numbered))).collect();
            let _ = writeln!(text, "!{name} = !{{{}}}", members.join(", "));
        }
        text.push('\n');
        for (index, node) in numbered.clone().into_iter().enumerate() {
            let _ = write!(text, "!{index} = {}", node.pieces[0]);
            for (child, piece) in node.children.iter().zip(&node.pieces[1..]) {
                let _ = write!(text, "!{}{piece}", number(child, &mut numbered));
            }
            text.push('\n');
        }
        text
    }
}

fn number<'a>(node: &'a Node, numbered: &mut Vec<&'a Node>) -> usize {
    numbered.iter().position(|own| *own == node).unwrap_or_else(|| {
        let own = numbered.len();
        numbered.push(node);
        node.children.iter().for_each(|child| _ = number(child, numbered));
        own
    })
}
