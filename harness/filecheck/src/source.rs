//! The texts that FileCheck reads, and places in them.

use std::cell::OnceCell;
use std::ops::Range;

pub struct Source {
    pub name: String,
    pub text: Vec<u8>,
    newlines: OnceCell<Vec<u32>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: Vec<u8>) -> Self {
        Source { name: name.into(), text, newlines: OnceCell::new() }
    }

    /// A file as FileCheck sees it: no CR before a newline and, unless strict, one space for a run of blanks.
    pub fn canonical(name: impl Into<String>, mut text: Vec<u8>, strict_whitespace: bool) -> Self {
        let spaces = memchr::memmem::Finder::new("  ");
        let control = if strict_whitespace { b'\r' } else { b'\t' };
        let find_control =
            |text: &[u8], from| memchr::memchr2(b'\r', control, &text[from..]).map_or(text.len(), |at| from + at);
        let find_spaces = |text: &[u8], from| spaces.find(&text[from..]).map_or(text.len(), |at| from + at);
        let mut next_control = find_control(&text, 0);
        let mut next_spaces = if strict_whitespace { text.len() } else { find_spaces(&text, 0) };
        let (mut read, mut written) = (0, 0);
        loop {
            let at = next_control.min(next_spaces);
            text.copy_within(read..at, written);
            written += at - read;
            let (kept, length) = match text[at..] {
                [] => break,
                [b'\r', b'\n', ..] => (None, 1),
                [b'\r', ..] => (Some(b'\r'), 1),
                // A single space before a tab has been copied already.
                _ => (
                    Some(b' ').filter(|_| text[..written].last() != Some(&b' ')),
                    text[at..].iter().take_while(|byte| is_blank(**byte)).count(),
                ),
            };
            if let Some(byte) = kept {
                text[written] = byte;
                written += 1;
            }
            read = at + length;
            if next_control < read {
                next_control = find_control(&text, read);
            }
            if next_spaces < read {
                next_spaces = find_spaces(&text, read);
            }
        }
        text.truncate(written);
        Source::new(name, text)
    }

    pub fn cursor(&self, range: Range<usize>) -> Cursor<'_> {
        Cursor { at: range.start, rest: &self.text[range] }
    }

    /// Both count from one.
    pub fn find_line_and_column(&self, offset: usize) -> (usize, usize) {
        let newlines =
            self.newlines.get_or_init(|| memchr::memchr_iter(b'\n', &self.text).map(|at| at as u32).collect());
        let line = newlines.partition_point(|at| (*at as usize) < offset);
        (line + 1, offset + 1 - line.checked_sub(1).map_or(0, |previous| newlines[previous] as usize + 1))
    }

    pub fn find_line_around(&self, offset: usize) -> Range<usize> {
        let start = memchr::memrchr2(b'\n', b'\r', &self.text[..offset]).map_or(0, |at| at + 1);
        start..memchr::memchr2(b'\n', b'\r', &self.text[offset..]).map_or(self.text.len(), |at| offset + at)
    }
}

pub fn is_blank(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t')
}

/// An error in a pattern, at an offset in its source.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub at: usize,
    pub message: String,
}

/// Text that is yet to be parsed, and where it starts in its source.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    pub fn pop(&mut self) -> Option<u8> {
        self.take(1).peek()
    }

    pub fn starts_with(&self, text: &str) -> bool {
        self.rest.starts_with(text.as_bytes())
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.starts_with(text) && !self.take(text.len()).is_empty()
    }

    pub fn take(&mut self, count: usize) -> Cursor<'a> {
        let (taken, rest) = self.rest.split_at(count.min(self.rest.len()));
        let at = self.at;
        *self = Cursor { rest, at: at + taken.len() };
        Cursor { rest: taken, at }
    }

    pub fn take_while(&mut self, predicate: impl Fn(u8) -> bool) -> Cursor<'a> {
        self.take(self.rest.iter().take_while(|byte| predicate(**byte)).count())
    }

    /// Takes what precedes `separator`, and drops the separator.
    pub fn take_through(&mut self, separator: u8) -> Option<Cursor<'a>> {
        let taken = self.take(self.find(separator)?);
        self.take(1);
        Some(taken)
    }

    pub fn number<Number: std::str::FromStr>(&mut self) -> Option<Number> {
        let mut after = *self;
        let number = after.take_while(|byte| byte.is_ascii_digit()).text().parse().ok()?;
        *self = after;
        Some(number)
    }

    pub fn find(&self, byte: u8) -> Option<usize> {
        memchr::memchr(byte, self.rest)
    }

    pub fn skip_blanks(&mut self) -> &mut Self {
        self.take_while(is_blank);
        self
    }

    pub fn trim_end(&mut self) -> &mut Self {
        self.rest = &self.rest[..self.rest.iter().rposition(|byte| !is_blank(*byte)).map_or(0, |last| last + 1)];
        self
    }

    pub fn text(&self) -> std::borrow::Cow<'a, str> {
        String::from_utf8_lossy(self.rest)
    }

    /// A diagnostic that points at the start of this text.
    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { at: self.at, message: message.into() }
    }
}
