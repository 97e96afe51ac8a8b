//! Feature expressions: names, `{{patterns}}`, `!`, `&&`, `||`, parentheses and ranges of clang releases.

use std::sync::LazyLock;

use regex::Regex;

use crate::features::Features;

const MAX_NESTING_DEPTH: usize = 100;

pub struct Condition<'a> {
    pub is_true: bool,
    /// The plain feature names that it mentions.
    pub names: Vec<&'a str>,
}

impl<'a> Condition<'a> {
    pub fn evaluate(text: &'a str, features: &Features) -> Result<Self, String> {
        let mut parser = Parser { rest: text, features, names: Vec::new() };
        let is_true = parser.parse_or(0).and_then(|is_true| {
            if parser.rest.trim().is_empty() { Ok(is_true) } else { Err(parser.format_expected("`&&` or `||`")) }
        });
        Ok(Condition {
            is_true: is_true.map_err(|cause| format!("{cause} in the expression `{}`", text.trim()))?,
            names: parser.names,
        })
    }
}

/// The feature names and patterns in `text`, as written.
pub fn list_feature_tokens(text: &str) -> impl Iterator<Item = &str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| super::compile(r"([-+=._a-zA-Z0-9]+|\{\{.+?\}\})+"));
    TOKEN.find_iter(text).map(|token| token.as_str())
}

struct Parser<'a, 'f> {
    rest: &'a str,
    features: &'f Features<'f>,
    names: Vec<&'a str>,
}

type Evaluation = Result<bool, String>;

impl<'a> Parser<'a, '_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn format_expected(&self, what: &str) -> String {
        match self.rest.split_whitespace().next() {
            Some(found) => format!("expected {what} before `{found}`"),
            None => format!("expected {what} at the end"),
        }
    }

    fn parse_or(&mut self, depth: usize) -> Evaluation {
        let mut is_true = self.parse_and(depth)?;
        while self.eat("||") {
            is_true |= self.parse_and(depth)?;
        }
        Ok(is_true)
    }

    fn parse_and(&mut self, depth: usize) -> Evaluation {
        let mut is_true = self.parse_operand(depth)?;
        while self.eat("&&") {
            is_true &= self.parse_operand(depth)?;
        }
        Ok(is_true)
    }

    fn parse_operand(&mut self, depth: usize) -> Evaluation {
        if depth > MAX_NESTING_DEPTH {
            Err(format!("more than {MAX_NESTING_DEPTH} levels of nesting"))
        } else if self.eat("!") {
            Ok(!self.parse_operand(depth + 1)?)
        } else if self.eat("(") {
            let is_true = self.parse_or(depth + 1)?;
            if self.eat(")") { Ok(is_true) } else { Err(self.format_expected("`)`")) }
        } else {
            self.parse_release_range().unwrap_or_else(|| self.parse_feature())
        }
    }

    /// `clang>=17`. A driver of unknown release counts as the newest.
    fn parse_release_range(&mut self) -> Option<Evaluation> {
        let rest = self
            .rest
            .trim_start()
            .strip_prefix("clang")
            .filter(|_| self.features.suite.python().is_none())?
            .trim_start();
        let operator = [">=", "<=", "==", ">", "<"].into_iter().find(|operator| rest.starts_with(operator))?;
        let rest = rest[operator.len()..].trim_start();
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        self.rest = rest;
        let Ok(bound) = digits.parse() else { return Some(Err(self.format_expected("a major release number"))) };
        let sign = match self.features.release.unwrap_or(u32::MAX).cmp(&bound) {
            std::cmp::Ordering::Less => '<',
            std::cmp::Ordering::Equal => '=',
            std::cmp::Ordering::Greater => '>',
        };
        Some(Ok(operator.contains(sign)))
    }

    fn parse_feature(&mut self) -> Evaluation {
        let start = self.rest.trim_start();
        let (mut rest, mut pattern) = (start, String::new());
        loop {
            let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-+=._".contains(c)).unwrap_or(rest.len());
            pattern += &regex::escape(&rest[..length]);
            rest = &rest[length..];
            let Some((regex, after)) = rest.strip_prefix("{{").and_then(|inside| inside.split_once("}}")) else {
                break;
            };
            pattern += &format!("(?:{regex})");
            rest = after;
        }
        self.rest = rest;
        let name = &start[..start.len() - rest.len()];
        if name.is_empty() {
            Err(self.format_expected("a feature"))
        } else if name.contains("{{") {
            let regex = fancy_regex::Regex::new(&format!("^{pattern}$")).map_err(|error| error.to_string())?;
            Ok(self.features.all().any(|feature| regex.is_match(feature).unwrap_or(false)))
        } else {
            self.names.push(name);
            Ok(self.features.has(name))
        }
    }
}
