//! The pattern of one directive, and matching it under the current values of the variables.

mod parse;

use std::ops::Range;

use crate::cancellation::Cancellation;
use crate::numeric::{Expression, Format};
use crate::posix::{self, Found, Item, Search};
use crate::source::{Cursor, Diagnostic};
use crate::variables::{Value, Values, create_undefined_error};
pub use parse::{Parser, PatternKind};

pub struct Pattern<'a> {
    pub text: Cursor<'a>,
    /// Absent when `text` is all there is to find. Large files are mostly such lines, so those are kept small.
    compound: Option<Box<Compound<'a>>>,
}

struct Compound<'a> {
    text: Cursor<'a>,
    items: Vec<Item<'a>>,
    groups: usize,
    ignore_case: bool,
    /// `Item::Value` indexes these.
    uses: Vec<Use<'a>>,
    definitions: Vec<Definition<'a>>,
}

struct Use<'a> {
    text: Cursor<'a>,
    /// Absent for a string variable, which `text` names.
    number: Option<(Expression<'a>, Format)>,
}

struct Definition<'a> {
    name: &'a [u8],
    group: usize,
    format: Option<Format>,
}

/// One search for a pattern. Offsets count from the start of the input.
pub struct Attempt<'a> {
    pub searched: Range<usize>,
    pub found: Option<Range<usize>>,
    /// Why the pattern could not be searched for.
    pub diagnostics: Vec<Diagnostic>,
    /// The text of each substitution that has a value, and the value.
    pub substituted: Vec<(Cursor<'a>, Vec<u8>)>,
    pub captured: Vec<(&'a [u8], Range<usize>)>,
}

impl<'a> Pattern<'a> {
    /// Matches at once, taking nothing.
    pub fn empty(text: Cursor<'a>) -> Self {
        Pattern { text, compound: Some(Box::new(Compound::new(text, false))) }
    }

    /// Whether it uses any variable or defines a string one, which a label may not.
    pub fn has_variables(&self) -> bool {
        self.compound.as_deref().is_some_and(|Compound { uses, definitions, .. }| {
            !uses.is_empty() || definitions.iter().any(|definition| definition.format.is_none())
        })
    }

    pub fn defines_variables(&self) -> bool {
        self.compound.as_ref().is_some_and(|compound| !compound.definitions.is_empty())
    }

    /// A fixed text that every match contains.
    pub fn anchor(&self) -> Option<&'a [u8]> {
        let Some(compound) = &self.compound else { return Some(self.text.rest) };
        posix::anchor(&compound.items).filter(|_| !compound.ignore_case)
    }

    /// Searches part of the input, and on a match sets the variables that the pattern defines.
    pub fn search(
        &self,
        input: &'a [u8],
        searched: Range<usize>,
        anchor_from: usize,
        values: &mut Values<'a>,
        cancellation: &Cancellation,
    ) -> Attempt<'a> {
        let Range { start, end } = searched;
        let mut attempt = Attempt { searched, found: None, diagnostics: vec![], substituted: vec![], captured: vec![] };
        if let Some(compound) = &self.compound {
            compound.search(input, anchor_from, values, cancellation, &mut attempt);
        } else {
            let (from, needle) = (anchor_from.clamp(start, end), self.text.rest);
            attempt.found = posix::find_fixed(&input[from..end], needle).map(|at| from + at..from + at + needle.len());
        }
        attempt
    }
}

impl<'a> Compound<'a> {
    fn new(text: Cursor<'a>, ignore_case: bool) -> Self {
        Compound { text, items: vec![], groups: 0, ignore_case, uses: vec![], definitions: vec![] }
    }

    fn search(
        &self,
        input: &'a [u8],
        anchor_from: usize,
        values: &mut Values<'a>,
        cancellation: &Cancellation,
        attempt: &mut Attempt<'a>,
    ) {
        let offset = attempt.searched.start;
        let text = &input[attempt.searched.clone()];
        let filled: Vec<_> = self.uses.iter().map(|usage| usage.fill(values, &mut attempt.diagnostics)).collect();
        let (present, texts): (Vec<_>, Vec<_>) =
            self.uses.iter().zip(filled).filter_map(|(usage, value)| Some((usage.text, value?))).unzip();
        let search = Search {
            cancellation,
            items: &self.items,
            values: &texts,
            text,
            ignore_case: self.ignore_case,
            groups: self.groups,
            anchor_from: anchor_from.saturating_sub(offset),
        };
        match attempt.diagnostics.is_empty().then(|| search.run()) {
            Some(Ok(Some(Found { span, groups }))) => {
                attempt.found = Some(offset + span.start..offset + span.end);
                for Definition { name, group, format } in &self.definitions {
                    let span = offset + groups[*group].start..offset + groups[*group].end;
                    let captured = &input[span.clone()];
                    values
                        .set(name, format.map_or(Value::Text(captured), |format| Value::Number(format.read(captured))));
                    attempt.captured.push((name, span));
                }
            }
            Some(Err(_)) => {
                attempt.diagnostics.push(self.text.diagnostic("back-references make this pattern too slow to match"))
            }
            Some(Ok(None)) | None => {}
        }
        attempt.substituted = present.into_iter().zip(texts).collect();
    }
}

impl Use<'_> {
    fn fill(&self, values: &Values, diagnostics: &mut Vec<Diagnostic>) -> Option<Vec<u8>> {
        let Some((expression, format)) = &self.number else {
            if let Some(Value::Text(text)) = values.get(self.text.rest) {
                return Some(text.to_vec());
            }
            diagnostics.push(create_undefined_error(&self.text));
            return None;
        };
        let known = diagnostics.len();
        let text = expression.evaluate(values, diagnostics).and_then(|value| format.write(&value));
        if text.is_none() && diagnostics.len() == known {
            diagnostics
                .push(self.text.diagnostic("unable to substitute variable or numeric expression: overflow error"));
        }
        text
    }
}
