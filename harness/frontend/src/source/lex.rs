//! Splits a file into preprocessing tokens.

use std::fmt;
use std::rc::Rc;

use plan::Refusal;

#[derive(Clone, Debug)]
pub struct Location {
    pub file: Rc<str>,
    pub line: u32,
    pub column: u32,
}

impl Location {
    pub fn refuse(&self, what: impl fmt::Display) -> Refusal {
        Refusal::new(format!("{what} at {self}"))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Debug)]
pub struct Token {
    pub text: Rc<str>,
    pub location: Location,
    pub starts_line: bool,
    pub follows_space: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    pub fn is_number(&self) -> bool {
        self.text.trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit())
    }
}

const PUNCTUATORS: [&str; 24] = [
    "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "##", "::",
];

pub fn lex(file: &str, bytes: &[u8]) -> Result<Vec<Token>, Refusal> {
    let (text, mut splices) = join_lines(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes));
    let file: Rc<str> = file.into();
    let (mut tokens, mut at, mut line, mut line_start) = (Vec::new(), 0, 1, 0);
    let (mut starts_line, mut follows_space) = (true, false);
    splices.reverse();
    while at < text.len() {
        while let Some(splice) = splices.pop_if(|splice| *splice <= at) {
            (line, line_start) = (line + 1, line_start.max(splice));
        }
        let rest = &text[at..];
        let location = || Location { file: file.clone(), line, column: (at - line_start + 1) as u32 };
        let blank = match rest {
            [b' ' | b'\t' | b'\n' | 0x0B | 0x0C, ..] => 1,
            [b'/', b'/', ..] => rest.iter().take_while(|&&byte| byte != b'\n').count(),
            [b'/', b'*', inside @ ..] => match inside.windows(2).position(|pair| pair == b"*/") {
                Some(end) => end + 4,
                None => return Err(location().refuse("a comment that never ends")),
            },
            _ => 0,
        };
        if blank == 0 {
            let length = token_length(rest);
            let text = String::from_utf8_lossy(&rest[..length]).into();
            tokens.push(Token { text, location: location(), starts_line, follows_space });
            (starts_line, follows_space, at) = (false, false, at + length);
            continue;
        }
        for (offset, _) in rest[..blank].iter().enumerate().filter(|&(_, &byte)| byte == b'\n') {
            (line, line_start) = (line + 1, at + offset + 1);
        }
        (starts_line, follows_space, at) = (starts_line || rest[0] == b'\n', true, at + blank);
    }
    Ok(tokens)
}

/// The text with plain line endings and without continuations, and the offsets at which those stood.
fn join_lines(mut rest: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let (mut text, mut splices) = (Vec::with_capacity(rest.len()), Vec::new());
    loop {
        rest = match rest {
            [] => return (text, splices),
            [b'\\', b'\r', b'\n', rest @ ..] | [b'\\', b'\n' | b'\r', rest @ ..] => {
                splices.push(text.len());
                rest
            }
            [b'\r', b'\n', rest @ ..] | [b'\r', rest @ ..] => {
                text.push(b'\n');
                rest
            }
            [byte, rest @ ..] => {
                text.push(*byte);
                rest
            }
        };
    }
}

fn token_length(rest: &[u8]) -> usize {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    match rest {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let signs_exponent = |pair: &[u8]| b"eEpP".contains(&pair[0]) && b"+-".contains(&pair[1]);
            1 + rest.windows(2).take_while(|pair| is_word(&pair[1]) || pair[1] == b'.' || signs_exponent(pair)).count()
        }
        [first, ..] if is_word(first) => rest.iter().take_while(|byte| is_word(byte)).count(),
        [quote @ (b'"' | b'\''), ..] => {
            let mut end = 1;
            while rest.get(end).is_some_and(|byte| byte != quote && *byte != b'\n') {
                end += if rest[end] == b'\\' { 2 } else { 1 };
            }
            if rest.get(end) == Some(quote) { end + 1 } else { end.min(rest.len()) }
        }
        _ => PUNCTUATORS.iter().find(|own| rest.starts_with(own.as_bytes())).map_or(1, |own| own.len()),
    }
}
