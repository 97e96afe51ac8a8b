//! Finds the directives in a check file, and tells their kinds from their suffixes.

use memchr::memmem::Finder;

use crate::directive::Kind;
use crate::source::{Cursor, Diagnostic};

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

/// Finds the occurrences of several prefixes, in order.
pub struct Prefixes<'a> {
    text: &'a [u8],
    /// Each prefix, and where it next occurs.
    next: Vec<(&'a str, Finder<'a>, Option<usize>)>,
}

impl<'a> Prefixes<'a> {
    pub fn new(text: &'a [u8], prefixes: impl Iterator<Item = &'a String>) -> Self {
        let first = |prefix: &'a String| {
            let finder = Finder::new(prefix.as_bytes());
            let at = finder.find(text);
            (prefix.as_str(), finder, at)
        };
        Prefixes { text, next: prefixes.map(first).collect() }
    }

    /// The earliest, then longest, prefix at or after `from`.
    pub fn find(&mut self, from: usize) -> Option<(usize, &'a str)> {
        for (_, finder, next) in &mut self.next {
            if next.is_some_and(|at| at < from) {
                *next = finder.find(&self.text[from..]).map(|at| from + at);
            }
        }
        let found = self.next.iter().filter_map(|(prefix, _, at)| Some(((*at)?, *prefix)));
        found.min_by_key(|(at, prefix)| (*at, usize::MAX - prefix.len()))
    }
}

pub struct Suffix {
    pub kind: Kind,
    pub literal: bool,
}

/// Reads from the start of `prefix` through the colon. `None` if this is not a directive.
pub fn take_directive(cursor: &mut Cursor, prefix: &str) -> Result<Option<Suffix>, Diagnostic> {
    const NAMES: [(&str, Kind); 6] = [
        ("NEXT", Kind::Next),
        ("SAME", Kind::Same),
        ("NOT", Kind::Not),
        ("DAG", Kind::Dag),
        ("LABEL", Kind::Label),
        ("EMPTY", Kind::Empty),
    ];
    let mut start = *cursor;
    cursor.take(prefix.len());
    let misspelled = cursor.eat("_");
    let kind = if !misspelled && !cursor.eat("-") {
        Ok(Kind::Plain { count: 1 })
    } else if cursor.eat("COUNT-") {
        take_count(cursor).ok_or_else(|| format!("invalid count in -COUNT specification on prefix '{prefix}'"))
    } else if is_combined_with_not(cursor) {
        Err(format!("unsupported -NOT combo on prefix '{prefix}'"))
    } else if let Some((_, kind)) = NAMES.iter().find(|(name, _)| cursor.eat(name)) {
        Ok(*kind)
    } else {
        return Ok(None);
    };
    let suffix = match kind {
        Ok(kind) => match take_modifiers(cursor) {
            Some(literal) => Ok(Some(Suffix { kind, literal })),
            None => return Ok(None),
        },
        Err(message) => Err(cursor.diagnostic(message)),
    };
    if misspelled {
        let directive = start.take(cursor.at - start.at);
        return Err(directive.diagnostic(format!("misspelled directive '{}'", directive.text())));
    }
    suffix
}

fn take_count(cursor: &mut Cursor) -> Option<Kind> {
    let count = cursor.number::<u64>().filter(|count| (1..=i32::MAX as u64).contains(count))? as u32;
    matches!(cursor.peek(), Some(b':' | b'{')).then_some(Kind::Plain { count })
}

fn is_combined_with_not(cursor: &Cursor) -> bool {
    ["DAG-NOT:", "NOT-DAG:", "NEXT-NOT:", "NOT-NEXT:", "SAME-NOT:", "NOT-SAME:", "EMPTY-NOT:", "NOT-EMPTY:"]
        .iter()
        .any(|combination| cursor.starts_with(combination))
}

/// Takes `:` or `{LITERAL}:`, and says which.
fn take_modifiers(cursor: &mut Cursor) -> Option<bool> {
    if cursor.eat(":") {
        return Some(false);
    }
    let mut more = cursor.eat("{");
    while more {
        cursor.take_while(|byte| byte.is_ascii_whitespace());
        cursor.eat("LITERAL").then_some(())?;
        cursor.take_while(|byte| byte.is_ascii_whitespace());
        if cursor.eat("}:") {
            return Some(true);
        }
        more = cursor.eat(",");
    }
    None
}
