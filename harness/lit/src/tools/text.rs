//! `echo`, `cat` and `count`.

use std::ffi::OsString;

use super::{Call, Output, ToolResult};

pub fn echo(arguments: &[OsString]) -> Output {
    let flags = arguments.iter().take_while(|word| ["-n", "-e", "-ne", "-en"].iter().any(|flag| word == flag)).count();
    let (flags, words) = arguments.split_at(flags);
    let has = |letter: u8| flags.iter().any(|flag| flag.as_encoded_bytes().contains(&letter));
    let text = words.iter().map(|word| word.as_encoded_bytes()).collect::<Vec<_>>().join(&b' ');
    let mut text = if has(b'e') { unescape(&text) } else { text };
    text.extend((!has(b'n')).then_some(b'\n'));
    Output::from_stdout(text)
}

fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut unescaped = Vec::new();
    while let Some(&first) = text.first() {
        let (byte, length) = match text {
            [b'\\', b'x', digits @ ..] => parse_digits(digits, 16, 2).map(|(byte, length)| (byte, length + 2)),
            [b'\\', digits @ ..] => parse_digits(digits, 8, 3).map(|(byte, length)| (byte, length + 1)).or_else(|| {
                let index = b"abfnrtv\\".iter().position(|letter| Some(letter) == digits.first())?;
                Some((b"\x07\x08\x0c\n\r\t\x0b\\"[index], 2))
            }),
            _ => None,
        }
        .unwrap_or((first, 1));
        unescaped.push(byte);
        text = &text[length..];
    }
    unescaped
}

/// The value of the leading digits, and how many there are.
fn parse_digits(text: &[u8], radix: u32, max_digits: usize) -> Option<(u8, usize)> {
    let digits = text.iter().take(max_digits).map_while(|byte| char::from(*byte).to_digit(radix));
    let (value, length) = digits.fold((0, 0), |(value, length), digit| (value * radix + digit, length + 1));
    (length > 0).then_some((value as u8, length))
}

/// `None` if it has flags.
pub fn cat(call: &mut Call) -> Option<ToolResult> {
    if call.arguments.iter().any(|word| word.len() > 1 && word.as_encoded_bytes().starts_with(b"-")) {
        return None;
    }
    let stdin = ["-".into()];
    let names = if call.arguments.is_empty() { &stdin } else { call.arguments };
    Some(
        names
            .iter()
            .map(|name| call.read(name))
            .collect::<Result<Vec<_>, _>>()
            .map(|parts| Output::from_stdout(parts.concat())),
    )
}

pub fn count(call: &Call) -> ToolResult {
    let expected = if let [number] = call.arguments { number.to_string_lossy().parse::<usize>().ok() } else { None };
    let (expected, found) =
        (expected.ok_or("usage: count <expected line count>")?, memchr::memchr_iter(b'\n', call.stdin).count());
    if expected == found {
        return Ok(Output::default());
    }
    Ok(Output { status: 1, stdout: Vec::new(), stderr: format!("Expected {expected} lines, got {found}.\n").into() })
}
