//! Variables defined on the command line, with `-D`.

use std::ops::Range;

use crate::numeric::{Block, Syntax};
use crate::source::{Cursor, Diagnostic, Source};
use crate::variables::{Declarations, Value, Values, take_name};

/// The definitions, laid out as the text in which diagnostics show them.
pub struct Defines {
    pub source: Source,
    spans: Vec<Range<usize>>,
}

impl Defines {
    /// Fails with a line for each definition that is not `NAME=VALUE`.
    pub fn new(definitions: &[Vec<u8>]) -> Result<Self, String> {
        let (mut text, mut spans, mut errors) = (Vec::new(), Vec::new(), String::new());
        for (number, definition) in (1..).zip(definitions) {
            let equals = memchr::memchr(b'=', definition);
            let Some(equals @ 1..) = equals else {
                let missing = if equals.is_some() { "variable name" } else { "equal sign" };
                errors += &format!(
                    "Missing {missing} in command-line definition '-D{}'\n",
                    String::from_utf8_lossy(definition)
                );
                continue;
            };
            text.extend(format!("Global define #{number}: ").bytes());
            let numeric = definition.starts_with(b"#");
            if numeric {
                text.extend([definition, &b" (parsed as: [["[..]].concat());
            }
            let start = text.len();
            text.extend(definition);
            spans.push(start..text.len());
            if numeric {
                text[start + equals] = b':';
                text.extend(b"]])");
            }
            text.push(b'\n');
        }
        if errors.is_empty() { Ok(Defines { source: Source::new("Global defines", text), spans }) } else { Err(errors) }
    }

    pub fn apply<'a>(&'a self, declarations: &mut Declarations<'a>, values: &mut Values<'a>) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for span in &self.spans {
            let mut text = self.source.cursor(span.clone());
            let defined = if text.eat("#") {
                define_number(text, declarations, values, &mut diagnostics)
            } else {
                define_string(text, declarations, values)
            };
            diagnostics.extend(defined.err());
        }
        diagnostics
    }
}

fn define_string<'a>(
    mut text: Cursor<'a>,
    declarations: &mut Declarations<'a>,
    values: &mut Values<'a>,
) -> Result<(), Diagnostic> {
    let written = text.take_through(b'=').unwrap_or(text);
    let name = take_name(&mut written.clone())?;
    if name.starts_with("@") || name.rest != written.rest {
        return Err(written.diagnostic(format!("invalid name in string variable definition '{}'", written.text())));
    }
    declarations.declare_string(name)?;
    values.set(name.rest, Value::Text(text.rest));
    Ok(())
}

fn define_number<'a>(
    text: Cursor<'a>,
    declarations: &mut Declarations<'a>,
    values: &mut Values<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let Block { defines: Some(name), expression: Some(expression), .. } =
        Block::parse(text, Syntax::Full, None, declarations)?
    else {
        return Err(text.diagnostic("missing value in numeric variable definition"));
    };
    let known = diagnostics.len();
    match expression.evaluate(values, diagnostics) {
        Some(value) => values.set(name, Value::Number(value)),
        None if diagnostics.len() == known => return Err(text.diagnostic("overflow error")),
        None => {}
    }
    Ok(())
}
