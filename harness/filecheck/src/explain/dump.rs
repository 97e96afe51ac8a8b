//! The input dump: the input's lines, with a mark under each for what was matched or searched there.

use std::collections::HashMap;
use std::ops::Range;

use super::printer::{Color, Printer};
use crate::directive::{Directive, Kind, Origin};
use crate::options::Filter;
use crate::source::Source;

const ELLIPSIS_LINES: usize = 3;

pub struct Mark {
    pub kind: Kind,
    pub origin: Origin,
    pub meaning: MarkKind,
    pub span: Range<usize>,
    /// Replaces the meaning's own note.
    pub note: Option<String>,
}

#[derive(Clone, Copy)]
pub enum MarkKind {
    Expected,
    Excluded,
    WrongLine,
    Discarded,
    RightlyAbsent,
    Missing,
    InvalidPattern,
    Fuzzy,
}

impl Mark {
    pub fn new(directive: &Directive, meaning: MarkKind, span: Range<usize>) -> Self {
        Mark { kind: directive.kind, origin: directive.origin, meaning, span, note: None }
    }
}

impl MarkKind {
    fn style(self) -> (char, Color, &'static str) {
        match self {
            MarkKind::Expected => ('^', Color::Green, ""),
            MarkKind::Excluded => ('!', Color::Red, "error: no match expected"),
            MarkKind::WrongLine => ('!', Color::Red, "error: match on wrong line"),
            MarkKind::Discarded => ('!', Color::Cyan, "discard: overlaps earlier match"),
            MarkKind::RightlyAbsent => ('X', Color::Green, ""),
            MarkKind::Missing => ('X', Color::Red, "error: no match found"),
            MarkKind::InvalidPattern => ('X', Color::Red, "error: match failed for invalid pattern"),
            MarkKind::Fuzzy => ('?', Color::Magenta, "possible intended match"),
        }
    }

    fn is_error(self) -> bool {
        !matches!(self, MarkKind::Expected | MarkKind::Discarded | MarkKind::RightlyAbsent)
    }
}

/// A mark with its label, and its ends as lines and columns.
struct LocatedMark<'a> {
    mark: &'a Mark,
    order: usize,
    label: String,
    start: (usize, usize),
    end: (usize, usize),
}

pub fn print(printer: &mut Printer, input: &Source, marks: &[Mark], filter: Filter, context: usize) {
    let located = locate_marks(input, marks);
    let line_count = input.text.split_inclusive(|byte| *byte == b'\n').count();
    let width = located.iter().map(|mark| mark.label.len()).max().unwrap_or(0).max(line_count.to_string().len()) + 3;
    let last_line = located.iter().map(|mark| mark.start.0).max().unwrap_or(0).max(line_count);
    let mut selected = select_lines(&located, filter).into_iter().peekable();
    let (mut upcoming, mut active) = (located.iter().peekable(), Vec::new());
    let mut held: Vec<Vec<u8>> = Vec::new();

    printer.print_text("Input was:\n<<<<<<\n");
    let lines = input.text.split_inclusive(|byte| *byte == b'\n').chain(std::iter::repeat(&b""[..]));
    for (number, line) in (1..=last_line).zip(lines) {
        active.retain(|mark: &&LocatedMark| mark.last_line() >= number);
        active.extend(std::iter::from_fn(|| upcoming.next_if(|mark| mark.start.0 == number)));
        active.sort_by_key(|mark| mark.order);
        while selected.next_if(|lines| lines.1.saturating_add(context) < number).is_some() {}
        let is_visible = selected.peek().is_some_and(|lines| lines.0 <= number + context);
        if is_visible {
            release(printer, &mut held, width);
        } else if held.len() > ELLIPSIS_LINES {
            continue;
        }
        let gutter = printer.paint(Color::Black, &format!("{number:width$}: "));
        let text = line.strip_suffix(b"\n").map_or_else(|| line.to_vec(), |text| [text, b" "].concat());
        held.push([gutter.as_bytes(), &text, b"\n"].concat());
        held.extend(active.iter().map(|mark| mark.row(printer, number, line.len(), width).into_bytes()));
        if is_visible {
            printer.output.extend(held.drain(..).flatten());
        }
    }
    release(printer, &mut held, width);
    printer.print_text(">>>>>>\n");
}

/// Prints the rows that were filtered out, or an ellipsis if that is shorter.
fn release(printer: &mut Printer, held: &mut Vec<Vec<u8>>, width: usize) {
    if held.len() > ELLIPSIS_LINES {
        printer.print_text(&format!("{:>width$}\n", ".").repeat(ELLIPSIS_LINES));
        held.clear();
    }
    printer.output.extend(held.drain(..).flatten());
}

/// The first and last line of each stretch that passes the filter, by first line.
fn select_lines(located: &[LocatedMark], filter: Filter) -> Vec<(usize, usize)> {
    let stretch = |mark: &LocatedMark| match filter {
        Filter::AnnotationFull => Some((mark.start.0, mark.last_line())),
        Filter::Error if !mark.mark.meaning.is_error() => None,
        _ => Some((mark.start.0, mark.start.0)),
    };
    if filter == Filter::All { vec![(1, usize::MAX)] } else { located.iter().filter_map(stretch).collect() }
}

fn locate_marks<'a>(input: &Source, marks: &'a [Mark]) -> Vec<LocatedMark<'a>> {
    let mut counts: HashMap<Origin, (usize, usize)> = HashMap::new();
    marks.iter().for_each(|mark| counts.entry(mark.origin).or_default().0 += 1);
    let mut located = Vec::new();
    for (order, mark) in marks.iter().enumerate() {
        let name = match mark.kind {
            Kind::Plain { count: 1 } => "check".into(),
            Kind::End => "eof".into(),
            kind => kind.suffix()[1..].to_ascii_lowercase(),
        };
        let mut label = match mark.origin {
            Origin::Line(line) | Origin::End(line) => format!("{name}:{line}"),
            Origin::Implicit(number) => format!("{name}:imp{number}"),
        };
        if let Some((2.., seen)) = counts.get_mut(&mark.origin) {
            label += &format!("'{seen}");
            *seen += 1;
        }
        let (start, end) = (input.find_line_and_column(mark.span.start), input.find_line_and_column(mark.span.end));
        located.push(LocatedMark { mark, order, label, start, end });
    }
    located.sort_by_key(|mark| mark.start.0);
    located
}

impl LocatedMark<'_> {
    fn last_line(&self) -> usize {
        if self.end.1 == 1 { self.start.0.max(self.end.0 - 1) } else { self.end.0 }
    }

    fn row(&self, printer: &Printer, number: usize, line_width: usize, label_width: usize) -> String {
        let (lead, color, usual_note) = self.mark.meaning.style();
        let (lead, start, note) = match &self.mark.note {
            _ if number != self.start.0 => ('~', 1, ""),
            Some(note) => (if self.mark.span.is_empty() { ' ' } else { lead }, self.start.1, note.as_str()),
            None => (lead, self.start.1, usual_note),
        };
        let end = if number == self.end.0 { self.end.1 } else { line_width + 1 };
        let mut marker = format!("{}{lead}{}", " ".repeat(start - 1), "~".repeat(end.saturating_sub(start + 1)));
        if !note.is_empty() {
            marker = format!("{marker}{} {note}", " ".repeat(line_width.saturating_sub(marker.len())));
        }
        printer.paint(color, &format!("{:label_width$}  {marker}", self.label)) + "\n"
    }
}
