//! A sentence that keeps code spans apart from prose, so that no report has to parse it.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RichText(pub Vec<Span>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Span {
    Text(String),
    /// An argument, a path or a message, to be placeholder exactly.
    Code(String),
}

impl RichText {
    /// Reads a sentence back from its plain form, in which code is between backticks.
    pub fn parse(sentence: &str) -> Self {
        let add_part =
            |text: Self, (index, part): (usize, &str)| if index % 2 == 0 { text.text(part) } else { text.code(part) };
        if sentence.matches('`').count() % 2 == 1 {
            sentence.into()
        } else {
            sentence.split('`').enumerate().fold(Self::default(), add_part)
        }
    }

    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.0.push(Span::Text(text.into()));
        self
    }

    pub fn code(mut self, code: impl Into<String>) -> Self {
        self.0.push(Span::Code(code.into()));
        self
    }

    /// Such as "adds `-a -b` and loses `-c`". An argument is named once, and a long list is cut.
    pub fn from_difference(added: &[&str], lost: &[&str]) -> Self {
        const MAX_LISTED: usize = 8;
        let part = |verb: &str, arguments: &[&str]| {
            let mut seen = std::collections::HashSet::new();
            let arguments: Vec<_> = arguments.iter().copied().filter(|argument| seen.insert(*argument)).collect();
            let rest = if arguments.len() > MAX_LISTED {
                format!(" and {} more", arguments.len() - MAX_LISTED)
            } else {
                String::new()
            };
            Self::from(verb).code(arguments[..arguments.len().min(MAX_LISTED)].join(" ")).text(rest)
        };
        match (added, lost) {
            (_, []) => part("adds ", added),
            ([], _) => part("loses ", lost),
            _ => part("adds ", added).then(part(" and loses ", lost)),
        }
    }

    pub fn then(mut self, other: RichText) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl<T: Into<String>> From<T> for RichText {
    fn from(text: T) -> Self {
        Self::default().text(text)
    }
}

impl fmt::Display for RichText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|span| match span {
            Span::Text(text) => out.write_str(text),
            Span::Code(code) => write!(out, "`{code}`"),
        })
    }
}
