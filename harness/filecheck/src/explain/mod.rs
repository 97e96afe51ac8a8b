//! Turns the results of matching into diagnostics, and into marks for the input dump.

mod arguments;
mod dump;
mod fuzzy;
mod printer;
mod segments;

use std::ops::Range;

use crate::directive::{Directive, Kind};
use crate::options::{Dump, Filter, Options};
use crate::pattern::Attempt;
use crate::source::Source;
use dump::{Mark, MarkKind};
pub use printer::{Printer, Severity};

type Span = Range<usize>;

pub struct Explainer<'a> {
    options: &'a Options,
    input: &'a Source,
    printer: &'a mut Printer,
    marks: Vec<Mark>,
    /// A failure was explained argument by argument, which a dump would only bury.
    explained_arguments: bool,
}

impl<'a> Explainer<'a> {
    pub fn new(options: &'a Options, input: &'a Source, printer: &'a mut Printer) -> Self {
        Explainer { options, input, printer, marks: Vec::new(), explained_arguments: false }
    }

    /// With a dump to come, remarks are left to it.
    fn prints_remarks(&self) -> bool {
        self.options.dump == Some(Dump::Never)
    }

    /// `ordinal` counts the matches of a `-COUNT` directive.
    pub fn attempt(&mut self, directive: &Directive, attempt: &Attempt, ordinal: u32) {
        let expected = directive.kind != Kind::Not;
        let is_error = attempt.found.is_some() != expected || !attempt.diagnostics.is_empty();
        let is_routine = attempt.found.is_none() || directive.kind == Kind::End;
        if !is_error && !(if is_routine { self.options.very_verbose } else { self.options.verbose }) {
            return;
        }
        let meaning = match (&attempt.found, expected) {
            _ if !attempt.diagnostics.is_empty() => MarkKind::InvalidPattern,
            (Some(_), true) => MarkKind::Expected,
            (Some(_), false) => MarkKind::Excluded,
            (None, true) => MarkKind::Missing,
            (None, false) => MarkKind::RightlyAbsent,
        };
        self.mark(directive, attempt, meaning);
        if is_error || self.prints_remarks() {
            self.print(directive, attempt, ordinal, if is_error { Severity::Error } else { Severity::Remark });
        }
        if expected && attempt.found.is_none() {
            self.suggest(directive, attempt);
        }
    }

    fn mark(&mut self, directive: &Directive, attempt: &Attempt, meaning: MarkKind) {
        let span = attempt.found.as_ref().unwrap_or(&attempt.searched);
        let diagnostics =
            attempt.diagnostics.iter().map(|diagnostic| (span.start..span.start, diagnostic.message.clone()));
        self.marks.push(Mark::new(directive, meaning, span.clone()));
        let noted = diagnostics
            .chain(notes(attempt))
            .map(|(span, note)| Mark { note: Some(note), ..Mark::new(directive, meaning, span) });
        self.marks.extend(noted);
    }

    fn print(&mut self, directive: &Directive, attempt: &Attempt, ordinal: u32, severity: Severity) {
        for diagnostic in &attempt.diagnostics {
            self.printer.diagnostic(directive.source, diagnostic);
        }
        if attempt.diagnostics.is_empty() {
            let expected = if directive.kind == Kind::Not { "excluded" } else { "expected" };
            let found = if attempt.found.is_some() { "found" } else { "not found" };
            let count = match directive.kind {
                Kind::Plain { count: count @ 2.. } => format!(" ({ordinal} out of {count})"),
                _ => String::new(),
            };
            self.print_headline(
                directive,
                severity,
                &format!("{}: {expected} string {found} in input{count}", directive.description()),
            );
            match &attempt.found {
                Some(found) => self.printer.message(self.input, found.clone(), Severity::Note, "found here"),
                None => self.note(attempt.searched.start, "scanning from here"),
            }
        }
        for (span, note) in notes(attempt) {
            self.printer.message(self.input, span, Severity::Note, &note);
        }
    }

    fn print_headline(&mut self, directive: &Directive, severity: Severity, message: &str) {
        let at = directive.pattern.text.at;
        self.printer.message(directive.source, at..at, severity, message);
    }

    fn note(&mut self, at: usize, message: &str) {
        self.printer.message(self.input, at..at, Severity::Note, message);
    }

    fn suggest(&mut self, directive: &Directive, attempt: &Attempt) {
        if self.printer.concise
            && let Some(comparison) = arguments::compare(directive.pattern.text, attempt, self.input)
        {
            self.explained_arguments = true;
            return self.printer.print_text(&comparison);
        }
        let example = fuzzy::format_example(directive, self.options);
        let Some(offset) = fuzzy::nearest(&example, &self.input.text[attempt.searched.clone()]) else { return };
        let at = attempt.searched.start + offset;
        self.marks.push(Mark::new(directive, MarkKind::Fuzzy, at..at));
        self.note(at, "possible intended match here");
    }

    /// A `-DAG` match that overlaps an earlier one.
    pub fn report_discarded(&mut self, directive: &Directive, attempt: &Attempt, earlier: &Span) {
        if !self.options.very_verbose {
            return;
        }
        self.mark(directive, attempt, MarkKind::Discarded);
        if self.prints_remarks() {
            self.print(directive, attempt, 1, Severity::Remark);
            self.printer.message(
                self.input,
                earlier.clone(),
                Severity::Note,
                "match discarded, overlaps earlier DAG match here",
            );
        }
    }

    /// `next_line` is the start of the line after the previous match, if `skipped` reaches it.
    pub fn report_wrong_line(&mut self, directive: &Directive, skipped: &Span, found: Span, next_line: Option<usize>) {
        let complaint = match (directive.kind, next_line) {
            (Kind::Same, _) => "is not on the same line as the previous match",
            (_, None) => "is on the same line as previous match",
            (_, Some(_)) => "is not on the line after the previous match",
        };
        self.print_headline(
            directive,
            Severity::Error,
            &format!("{}{}: {complaint}", directive.prefix, directive.kind.suffix()),
        );
        self.note(skipped.end, "'next' match was here");
        self.note(skipped.start, "previous match ended here");
        if let Some(at) = next_line.filter(|_| directive.kind != Kind::Same) {
            self.note(at, "non-matching line after previous match is here");
        }
        if !self.options.verbose {
            self.marks.push(Mark::new(directive, MarkKind::WrongLine, found));
        }
        let own = self.marks.iter_mut().rev().take_while(|mark| mark.origin == directive.origin);
        own.for_each(|mark| mark.meaning = MarkKind::WrongLine);
    }

    /// Prints the input dump, if one is due.
    pub fn finish(self, check_file: &str, passed: bool) {
        let usual_filter = match self.options.dump {
            Some(Dump::Always) => Filter::All,
            None if self.explained_arguments || self.printer.has_clipped => return,
            Some(Dump::Fail) | None if !passed => Filter::Error,
            _ => return,
        };
        self.printer.print_text(&format!(
            "\nInput file: {}\nCheck file: {check_file}\n\n-dump-input=help explains the following input dump.\n\n",
            self.input.name
        ));
        let filter = self.options.dump_filter.unwrap_or(usual_filter);
        dump::print(self.printer, self.input, &self.marks, filter, self.options.dump_context.unwrap_or(5));
    }
}

/// What each substitution stood for, then what each definition captured.
fn notes(attempt: &Attempt) -> impl Iterator<Item = (Span, String)> {
    let at = attempt.found.as_ref().unwrap_or(&attempt.searched).start;
    let substituted = attempt.substituted.iter().map(move |(text, value)| {
        let value = if value.iter().all(|byte| matches!(byte, b' '..=b'~') && *byte != b'"') {
            format!("\"{}\"", String::from_utf8_lossy(value))
        } else {
            format!("\"{}\" (escaped value)", escape(value))
        };
        (at..at, format!("with \"{}\" equal to {value}", escape(text.rest)))
    });
    let captured =
        attempt.captured.iter().map(|(name, span)| (span.clone(), format!("captured var \"{}\"", escape(name))));
    substituted.chain(captured)
}

fn escape(text: &[u8]) -> String {
    let one = |byte: &u8| match byte {
        b'\\' | b'"' | b'\t' | b'\n' => byte.escape_ascii().to_string(),
        b' '..=b'~' => char::from(*byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    text.iter().map(one).collect()
}
