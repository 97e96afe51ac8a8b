//! Numeric substitution blocks: `[[#%FORMAT, NAME: EXPRESSION]]`.

mod expression;
mod format;

pub use expression::Expression;
pub use format::Format;

use crate::source::{Cursor, Diagnostic};
use crate::variables::{Declarations, NumberDeclaration, take_name};
use expression::Parser;

pub struct Block<'a> {
    pub format: Format,
    pub defines: Option<&'a [u8]>,
    pub expression: Option<Expression<'a>>,
}

/// Which grammar a block is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Full,
    /// `[[@LINE+1]]`
    Legacy,
}

impl<'a> Block<'a> {
    pub fn parse(
        mut text: Cursor<'a>,
        syntax: Syntax,
        line: Option<usize>,
        declarations: &mut Declarations<'a>,
    ) -> Result<Self, Diagnostic> {
        let has_format = text.find(b',').is_some_and(|comma| text.find(b'(').is_none_or(|call| comma < call));
        let specifier = if has_format { text.take_through(b',') } else { None };
        let (explicit, fallback) = specifier.map_or(Ok((None, Format::default())), Format::parse)?;
        let definition = text.take_through(b':');
        let constrained = text.skip_blanks().eat("==");
        let expression = if !text.skip_blanks().is_empty() {
            Some(Parser { cursor: *text.trim_end(), line, declarations, operands: 0 }.whole(syntax, constrained)?)
        } else if constrained {
            return Err(text.diagnostic("empty numeric expression should not have a constraint"));
        } else {
            None
        };
        let format = match (explicit, &expression) {
            (Some(format), _) => format,
            (None, Some(expression)) => expression.implicit_format()?.unwrap_or(fallback),
            (None, None) => fallback,
        };
        let defines =
            definition.map(|name| declare(name, NumberDeclaration { format, line }, declarations)).transpose()?;
        Ok(Block { format, defines, expression })
    }
}

fn declare<'a>(
    mut text: Cursor<'a>,
    new: NumberDeclaration,
    known: &mut Declarations<'a>,
) -> Result<&'a [u8], Diagnostic> {
    let name = take_name(text.skip_blanks())?;
    if name.starts_with("@") {
        Err(name.diagnostic("definition of pseudo numeric variable unsupported"))
    } else if known.strings.contains(name.rest) {
        Err(name.diagnostic(format!("string variable with name '{}' already exists", name.text())))
    } else if !text.skip_blanks().is_empty() {
        Err(text.diagnostic("unexpected characters after numeric variable name"))
    } else if known.numbers.entry(name.rest).or_insert(new).format != new.format {
        Err(text.diagnostic("format different from previous variable definition"))
    } else {
        Ok(name.rest)
    }
}
