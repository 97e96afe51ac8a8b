//! Prints messages in LLVM's form: location, severity, text, the source line and a caret.

use std::ops::Range;

use crate::source::{Diagnostic, Source};

/// In concise output, a longer line is cut to this many bytes around the caret.
const MAX_LINE_WIDTH: usize = 160;
const TAB_STOP: usize = 8;

#[derive(Clone, Copy)]
pub enum Severity {
    Error,
    Remark,
    Note,
}

/// The values are ANSI's.
#[derive(Clone, Copy)]
pub enum Color {
    Black = 30,
    Red = 31,
    Green = 32,
    Blue = 34,
    Magenta = 35,
    Cyan = 36,
    Default = 39,
}

#[derive(Default)]
pub struct Printer {
    pub output: Vec<u8>,
    pub color: bool,
    pub concise: bool,
    pub has_clipped: bool,
}

impl Printer {
    pub fn print_text(&mut self, text: &str) {
        self.output.extend(text.bytes());
    }

    pub fn paint(&self, color: Color, text: &str) -> String {
        if self.color { format!("\x1b[0;1;{}m{text}\x1b[0m", color as u8) } else { text.into() }
    }

    pub fn diagnostic(&mut self, source: &Source, diagnostic: &Diagnostic) {
        self.message(source, diagnostic.at..diagnostic.at, Severity::Error, &diagnostic.message);
    }

    pub fn message(&mut self, source: &Source, span: Range<usize>, severity: Severity, message: &str) {
        let (label, color) = match severity {
            Severity::Error => ("error: ", Color::Red),
            Severity::Remark => ("remark: ", Color::Blue),
            Severity::Note => ("note: ", Color::Black),
        };
        let line = source.find_line_around(span.start);
        let location =
            format!("{}:{}:{}: ", source.name, source.find_line_and_column(span.start).0, span.start - line.start + 1);
        let parts =
            [self.paint(Color::Default, &location), self.paint(color, label), self.paint(Color::Default, message)];
        self.print_text(&(parts.concat() + "\n"));
        self.print_excerpt(&source.text[line.clone()], span.start - line.start..span.end.min(line.end) - line.start);
    }

    fn print_excerpt(&mut self, line: &[u8], span: Range<usize>) {
        let mut visible = 0..line.len();
        if self.concise && line.len() > MAX_LINE_WIDTH {
            self.has_clipped = true;
            visible.start = span.start.saturating_sub(MAX_LINE_WIDTH / 3);
            visible.end = line.len().min(visible.start + MAX_LINE_WIDTH);
        }
        let mut text = if visible.start > 0 { b"...".to_vec() } else { Vec::new() };
        let mut carets = " ".repeat(text.len());
        for at in visible.start..=visible.end {
            let byte = line[..visible.end].get(at).copied();
            let width = if byte == Some(b'\t') { TAB_STOP - text.len() % TAB_STOP } else { 1 };
            text.extend(
                byte.into_iter().flat_map(|byte| std::iter::repeat_n(if byte == b'\t' { b' ' } else { byte }, width)),
            );
            let marker = if at == span.start {
                '^'
            } else if span.contains(&at) {
                '~'
            } else {
                ' '
            };
            carets.extend(std::iter::repeat_n(marker, width));
        }
        self.output.extend(&text);
        self.print_text(if visible.end < line.len() { "...\n" } else { "\n" });
        // Columns are bytes, so a caret under other text than ASCII would mislead.
        if text.is_ascii() {
            self.print_text(&(self.paint(Color::Green, carets.trim_end()) + "\n"));
        }
    }
}
