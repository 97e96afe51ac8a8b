//! How a number is written in the input: `%u`, `%d`, `%x` or `%X`, with a precision and `#`.

use std::fmt;

use num_bigint::{BigInt, Sign};

use crate::posix::{self, Item, Node};
use crate::source::{Cursor, Diagnostic};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    conversion: Conversion,
    precision: u16,
    /// Written with `0x`.
    alternate: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Conversion {
    #[default]
    Unsigned,
    Signed,
    LowerHex,
    UpperHex,
}

impl Format {
    /// The format if its conversion is given, and the one to use when nothing implies another.
    pub fn parse(mut text: Cursor) -> Result<(Option<Format>, Format), Diagnostic> {
        const INVALID: &str = "invalid matching format specification in expression";
        if !text.skip_blanks().trim_end().eat("%") {
            return Err(text.diagnostic(INVALID));
        }
        let flag = text;
        let mut format = Format { alternate: text.eat("#"), ..Format::default() };
        if text.eat(".") {
            format.precision = text.number().ok_or_else(|| text.diagnostic("invalid precision in format specifier"))?;
        }
        let letter = text.take(1);
        format.conversion = match letter.rest {
            b"" | b"u" => Conversion::Unsigned,
            b"d" => Conversion::Signed,
            b"x" => Conversion::LowerHex,
            b"X" => Conversion::UpperHex,
            _ => return Err(letter.diagnostic("invalid format specifier in expression")),
        };
        if format.alternate && format.radix() != 16 {
            Err(flag.diagnostic("alternate form only supported for hex values"))
        } else if !text.skip_blanks().is_empty() {
            Err(text.diagnostic(INVALID))
        } else {
            Ok(((!letter.is_empty()).then_some(format), format))
        }
    }

    fn radix(self) -> u32 {
        if matches!(self.conversion, Conversion::LowerHex | Conversion::UpperHex) { 16 } else { 10 }
    }

    /// Appends what matches any number in this format.
    pub fn wildcard(self, ignore_case: bool, groups: &mut usize, items: &mut Vec<Item>) -> Result<(), &'static str> {
        let (padded, digit) = match self.conversion {
            Conversion::Unsigned | Conversion::Signed => ("([1-9][0-9]*)?", "[0-9]"),
            Conversion::LowerHex => ("([1-9a-f][0-9a-f]*)?", "[0-9a-f]"),
            Conversion::UpperHex => ("([1-9A-F][0-9A-F]*)?", "[0-9A-F]"),
        };
        if self.precision > 255 {
            return Err("invalid repetition count(s)");
        }
        let parts =
            [(self.alternate, "0x"), (self.conversion == Conversion::Signed, "-?"), (self.precision > 0, padded)];
        for (_, part) in parts.into_iter().filter(|(expected, _)| *expected).chain([(true, digit)]) {
            posix::parse(part.as_bytes(), ignore_case, groups, items)?;
        }
        if let Some(Item::Node(digit)) = items.pop() {
            let max = Some(u32::from(self.precision)).filter(|count| *count > 0);
            items.push(Item::Node(Node::Repeat { node: Box::new(digit), min: max.unwrap_or(1), max }));
        }
        Ok(())
    }

    /// `None` for a negative number in an unsigned format.
    pub fn write(self, value: &BigInt) -> Option<Vec<u8>> {
        let negative = value.sign() == Sign::Minus;
        if negative && self.conversion != Conversion::Signed {
            return None;
        }
        let mut digits = value.magnitude().to_str_radix(self.radix());
        if self.conversion == Conversion::UpperHex {
            digits.make_ascii_uppercase();
        }
        let padding = "0".repeat(usize::from(self.precision).saturating_sub(digits.len()));
        Some(
            [if negative { "-" } else { "" }, if self.alternate { "0x" } else { "" }, &padding, &digits]
                .concat()
                .into(),
        )
    }

    /// Reads text that this format matched.
    pub fn read(self, text: &[u8]) -> BigInt {
        BigInt::parse_bytes(&text[if self.alternate { 2 } else { 0 }..], self.radix()).unwrap_or_default()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.conversion {
            Conversion::Unsigned => 'u',
            Conversion::Signed => 'd',
            Conversion::LowerHex => 'x',
            Conversion::UpperHex => 'X',
        };
        let precision = if self.precision > 0 { format!(".{}", self.precision) } else { String::new() };
        write!(f, "%{}{precision}{letter}", if self.alternate { "#" } else { "" })
    }
}
