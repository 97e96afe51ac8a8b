//! Parses a pattern: fixed text, `{{regular expressions}}` and `[[substitution blocks]]`.

use super::{Compound, Definition, Pattern, Use};
use crate::lint::{self, Lint};
use crate::numeric::{Block, Syntax};
use crate::options::Options;
use crate::posix::{self, Item};
use crate::source::{Cursor, Diagnostic, is_blank};
use crate::variables::{Declarations, take_name};

const LAST_BACK_REFERENCE: usize = 9;

/// How a directive has its pattern parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatternKind {
    /// Covers whole lines under `--match-full-lines`.
    Expected,
    Excluded,
    Literal,
    EmptyLine,
}

pub struct Parser<'a> {
    pub options: &'a Options,
    pub declarations: Declarations<'a>,
    pub lints: Vec<Lint>,
}

impl<'a> Parser<'a> {
    pub fn parse(
        &mut self,
        mut text: Cursor<'a>,
        pattern_kind: PatternKind,
        prefix: &str,
        line: Option<usize>,
    ) -> Result<Pattern<'a>, Diagnostic> {
        let Options { strict_whitespace, match_full_lines, ignore_case, .. } = *self.options;
        if !(strict_whitespace && match_full_lines) {
            text.trim_end();
        }
        if text.is_empty() != (pattern_kind == PatternKind::EmptyLine) {
            let what = if text.is_empty() { "empty check string" } else { "non-empty check string for empty check" };
            return Err(text.diagnostic(format!("found {what} with prefix '{prefix}:'")));
        }
        let is_fixed = match pattern_kind {
            PatternKind::Literal => true,
            PatternKind::EmptyLine => false,
            PatternKind::Expected if match_full_lines => false,
            PatternKind::Expected | PatternKind::Excluded => openers(text.rest).next().is_none(),
        };
        if is_fixed && !ignore_case {
            return Ok(Pattern { text, compound: None });
        }
        let mut pattern = Compound::new(text, ignore_case);
        let fixed = |text: &'static str| Cursor { rest: text.as_bytes(), at: 0 };
        match pattern_kind {
            PatternKind::Literal => pattern.items.push(Item::Text(text.rest)),
            PatternKind::EmptyLine => pattern.add_regex(fixed("\n$"))?,
            PatternKind::Expected if match_full_lines => {
                pattern.add_regex(fixed(if strict_whitespace { "^" } else { "^ *" }))?;
                self.parse_pieces(&mut pattern, line)?;
                pattern.add_regex(fixed(if strict_whitespace { "$" } else { " *$" }))?;
            }
            PatternKind::Expected | PatternKind::Excluded => self.parse_pieces(&mut pattern, line)?,
        }
        pattern.resolve_groups()?;
        Ok(Pattern { text, compound: Some(Box::new(pattern)) })
    }

    fn parse_pieces(&mut self, pattern: &mut Compound<'a>, line: Option<usize>) -> Result<(), Diagnostic> {
        let mut rest = pattern.text;
        while !rest.is_empty() {
            let opener = rest;
            if rest.eat("{{") {
                let unclosed = || opener.diagnostic("found start of regex string with no end '}}'");
                let regex = rest.take(rest.rest.windows(2).position(|pair| pair == b"}}").ok_or_else(unclosed)?);
                rest.eat("}}");
                pattern.groups += usize::from(regex.rest.contains(&b'|'));
                let group = regex.rest.contains(&b'|').then_some(pattern.groups);
                pattern.items.extend(group.map(Item::Open));
                self.parse_user_regex(pattern, regex, line)?;
                pattern.items.extend(group.map(Item::Close));
            } else if !rest.starts_with("[[[") && rest.eat("[[") {
                let unclosed = || opener.diagnostic("Invalid substitution block, no ]] found");
                let block = rest.take(measure_block(rest)?.ok_or_else(unclosed)?);
                rest.eat("]]");
                self.block(pattern, block, line)?;
            } else {
                let next = openers(rest.rest).find(|at| *at > 0);
                pattern.items.push(Item::Text(rest.take(next.unwrap_or(usize::MAX)).rest));
            }
        }
        Ok(())
    }

    fn parse_user_regex(
        &mut self,
        pattern: &mut Compound<'a>,
        regex: Cursor<'a>,
        line: Option<usize>,
    ) -> Result<(), Diagnostic> {
        self.lints.extend(lint::lint_perl_escape(regex.rest).map(|message| Lint { line, message }));
        pattern.add_regex(regex)
    }

    fn block(
        &mut self,
        pattern: &mut Compound<'a>,
        mut block: Cursor<'a>,
        line: Option<usize>,
    ) -> Result<(), Diagnostic> {
        if block.eat("#") {
            return self.parse_numeric_block(pattern, block, Syntax::Full, line);
        }
        let mut first_blank = block;
        first_blank.take_while(|byte| byte != b':' && !is_blank(byte));
        if first_blank.peek().is_some_and(is_blank) {
            return Err(first_blank.diagnostic("unexpected whitespace"));
        }
        let whole = block;
        let name = take_name(&mut block)?;
        if whole.find(b':').is_some() {
            if name.starts_with("@") || !block.eat(":") {
                return Err(name.diagnostic("invalid name in string variable definition"));
            }
            self.declarations.declare_string(name)?;
            let group = pattern.open_definition(name.rest, None);
            if !block.is_empty() {
                self.parse_user_regex(pattern, block, line)?;
            }
            pattern.items.push(Item::Close(group));
            Ok(())
        } else if name.starts_with("@") {
            self.parse_numeric_block(pattern, whole, Syntax::Legacy, line)
        } else if block.is_empty() {
            pattern.use_string(name)
        } else {
            Err(name.diagnostic("invalid name in string variable use"))
        }
    }

    fn parse_numeric_block(
        &mut self,
        pattern: &mut Compound<'a>,
        text: Cursor<'a>,
        syntax: Syntax,
        line: Option<usize>,
    ) -> Result<(), Diagnostic> {
        let Block { format, defines, expression } = Block::parse(text, syntax, line, &mut self.declarations)?;
        let group = defines.map(|name| pattern.open_definition(name, Some(format)));
        match expression {
            Some(expression) => pattern.add_use(Use { text, number: Some((expression, format)) }),
            None => format
                .wildcard(pattern.ignore_case, &mut pattern.groups, &mut pattern.items)
                .map_err(|cause| create_regex_error(text, cause))?,
        }
        pattern.items.extend(group.map(Item::Close));
        Ok(())
    }
}

impl<'a> Compound<'a> {
    fn add_regex(&mut self, regex: Cursor<'a>) -> Result<(), Diagnostic> {
        posix::parse(regex.rest, self.ignore_case, &mut self.groups, &mut self.items)
            .map_err(|cause| create_regex_error(regex, cause))
    }

    fn add_use(&mut self, usage: Use<'a>) {
        self.items.push(Item::Value(self.uses.len()));
        self.uses.push(usage);
    }

    fn open_definition(&mut self, name: &'a [u8], format: Option<crate::numeric::Format>) -> usize {
        self.groups += 1;
        self.items.push(Item::Open(self.groups));
        self.definitions.retain(|earlier| earlier.name != name);
        self.definitions.push(Definition { name, group: self.groups, format });
        self.groups
    }

    fn use_string(&mut self, name: Cursor<'a>) -> Result<(), Diagnostic> {
        match self.definitions.iter().find(|definition| definition.name == name.rest && definition.format.is_none()) {
            Some(definition) if definition.group > LAST_BACK_REFERENCE => {
                return Err(name.diagnostic("Can't back-reference more than 9 variables"));
            }
            Some(definition) => self.items.push(Item::BackReference(definition.group)),
            None => self.add_use(Use { text: name, number: None }),
        }
        Ok(())
    }

    /// Drops the groups if nothing reads them, which makes matching cheaper.
    fn resolve_groups(&mut self) -> Result<(), Diagnostic> {
        let mut has_references = false;
        for item in &self.items {
            let Item::BackReference(referenced) = item else { continue };
            has_references = true;
            if !self.items.iter().any(|item| matches!(item, Item::Close(group) if group == referenced)) {
                return Err(create_regex_error(
                    self.text,
                    "a back-reference may not name a group inside a repetition or an alternative",
                ));
            }
        }
        if !has_references && self.definitions.is_empty() {
            self.items.retain(|item| !matches!(item, Item::Open(_) | Item::Close(_)));
            self.groups = 0;
        }
        Ok(())
    }
}

fn create_regex_error(regex: Cursor, cause: &str) -> Diagnostic {
    regex.diagnostic(format!("invalid regex: {cause}"))
}

/// The distance to the `]]` that closes a block, passing over the brackets of its regular expression.
fn measure_block(mut text: Cursor) -> Result<Option<usize>, Diagnostic> {
    let (start, mut depth) = (text.at, 0);
    while let Some(byte) = text.peek() {
        match byte {
            b']' if depth == 0 && text.starts_with("]]") => return Ok(Some(text.at - start)),
            b']' if depth == 0 => return Err(text.diagnostic(Diagnostic::UNBALANCED_BRACKET)),
            b']' => depth -= 1,
            b'[' => depth += 1,
            _ => {}
        }
        text.take(if byte == b'\\' { 2 } else { 1 });
    }
    Ok(None)
}

impl Diagnostic {
    /// The one error in a check file for which FileCheck exits with 1, not 2.
    pub const UNBALANCED_BRACKET: &'static str = "missing closing \"]\" for regex variable";
}

/// Where each `{{` and `[[` starts.
fn openers(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'{', b'[', text).filter(|at| text.get(at + 1) == Some(&text[*at]))
}
