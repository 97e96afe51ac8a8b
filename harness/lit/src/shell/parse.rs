//! Splits a RUN line into pipelines, words and redirections. There are no variables and no subshells.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use super::{escape, unescape};

/// One RUN line.
pub struct Sequence {
    pub pipelines: Vec<(Connector, Vec<SimpleCommand>)>,
    /// Whether it has syntax that lit rejects or reads differently.
    pub has_nonportable_syntax: bool,
}

/// When a pipeline runs, given how the one before it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connector {
    Always,
    And,
    Or,
}

#[derive(Debug, Default)]
pub struct SimpleCommand {
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug, Default)]
pub struct Word {
    /// Substituted paths in it are still escaped.
    pub text: String,
    pub is_glob: bool,
}

#[derive(Debug)]
pub struct Redirect {
    pub operation: Operation,
    pub target: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Read,
    Write {
        streams: Streams,
        append: bool,
    },
    /// The target is the number of the other stream.
    Join(Streams),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Streams {
    Stdout,
    Stderr,
    Both,
}

/// A spelling comes before any that it starts with.
const OPERATIONS: [(&str, Operation); 13] = [
    ("2>&", Operation::Join(Streams::Stderr)),
    ("2>>", Operation::Write { streams: Streams::Stderr, append: true }),
    ("2>", Operation::Write { streams: Streams::Stderr, append: false }),
    (">&", Operation::Join(Streams::Stdout)),
    (">>", Operation::Write { streams: Streams::Stdout, append: true }),
    (">", Operation::Write { streams: Streams::Stdout, append: false }),
    ("1>&", Operation::Join(Streams::Stdout)),
    ("1>>", Operation::Write { streams: Streams::Stdout, append: true }),
    ("1>", Operation::Write { streams: Streams::Stdout, append: false }),
    ("&>>", Operation::Write { streams: Streams::Both, append: true }),
    ("&>", Operation::Write { streams: Streams::Both, append: false }),
    ("<", Operation::Read),
    ("0<", Operation::Read),
];

pub fn parse(line: &str) -> Result<Sequence, String> {
    let mut lexer = Lexer { rest: line, has_nonportable_syntax: false };
    let (mut sequence, mut connector) = (Vec::new(), Connector::Always);
    while !lexer.is_at_end() {
        let mut pipeline = vec![lexer.parse_command()?];
        while !lexer.rest.starts_with("||") && lexer.eat("|") {
            pipeline.push(lexer.parse_command()?);
        }
        sequence.push((connector, pipeline));
        let connectors = [("&&", Connector::And), ("||", Connector::Or), (";", Connector::Always)];
        match connectors.into_iter().find(|(spelling, _)| lexer.eat(spelling)) {
            Some((spelling, _)) if lexer.is_at_end() => return Err(format!("no command follows `{spelling}`")),
            Some((_, next)) => connector = next,
            None if lexer.is_at_end() => {}
            None => return Err("`&` is not supported: a command cannot run in the background".into()),
        }
    }
    Ok(Sequence { pipelines: sequence, has_nonportable_syntax: lexer.has_nonportable_syntax })
}

struct Lexer<'a> {
    rest: &'a str,
    has_nonportable_syntax: bool,
}

impl Lexer<'_> {
    fn is_at_end(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn pop(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn parse_command(&mut self) -> Result<SimpleCommand, String> {
        let mut simple = SimpleCommand::default();
        while !self.is_at_end() {
            if let Some((spelling, operation)) = OPERATIONS.into_iter().find(|(spelling, _)| self.eat(spelling)) {
                self.rest = self.rest.trim_start();
                let target = self.parse_word()?.ok_or_else(|| format!("no file follows `{spelling}`"))?;
                let is_portable = match spelling {
                    "2>&" => target.text == "1",
                    ">&" => target.text.parse::<u8>().is_err(),
                    "2>>" | "2>" | ">>" | ">" | "&>" | "<" => {
                        !target.text.is_empty() && !target.text.starts_with("/dev/std")
                    }
                    _ => false,
                };
                self.has_nonportable_syntax |= !is_portable || simple.words.is_empty();
                simple.redirects.push(Redirect { operation, target });
            } else if let Some(word) = self.parse_word()? {
                if word.text.parse::<u64>().is_ok() && self.rest.starts_with(['<', '>']) {
                    return Err(format!("descriptor {} cannot be redirected; only 0, 1 and 2 can", word.text));
                }
                simple.words.push(word);
            } else {
                break;
            }
        }
        if simple.words.is_empty() { Err("a command is missing".into()) } else { Ok(simple) }
    }

    fn parse_word(&mut self) -> Result<Option<Word>, String> {
        let (mut word, start) = (Word::default(), self.rest);
        while !self.rest.starts_with(|c: char| c.is_whitespace() || "|&;<>".contains(c)) {
            match self.pop() {
                None => break,
                Some(quote @ ('"' | '\'')) => self.parse_quoted(quote, &mut word.text)?,
                Some('\\') => word.text.extend(self.pop()),
                Some(c) => {
                    word.is_glob |= matches!(c, '*' | '?');
                    word.text.push(c);
                }
            }
        }
        let source = &start[..start.len() - self.rest.len()];
        // lit takes a leading backslash literally, and its globs follow Python's rules.
        self.has_nonportable_syntax |= source.starts_with('\\')
            || (word.is_glob && (source.contains(['"', '\'', '\\', '[']) || source.contains("**")));
        Ok((!source.is_empty()).then_some(word))
    }

    fn parse_quoted(&mut self, quote: char, text: &mut String) -> Result<(), String> {
        loop {
            match self.pop().ok_or_else(|| format!("a {quote} is never closed"))? {
                c if c == quote => return Ok(()),
                '\\' if quote == '"' && self.rest.starts_with(['"', '\\']) => text.extend(self.pop()),
                c => text.push(c),
            }
        }
    }
}

impl SimpleCommand {
    pub fn expand(&self, directory: &Path) -> Result<Vec<OsString>, String> {
        let mut words = Vec::new();
        for word in &self.words {
            words.extend(word.expand(directory)?);
        }
        Ok(words)
    }
}

impl Word {
    /// Never empty: a glob that matches nothing stands for itself.
    pub fn expand(&self, directory: &Path) -> Result<Vec<OsString>, String> {
        let text = substitute_file_contents(&self.text, directory)?;
        let mut matches = Vec::new();
        if self.is_glob {
            let pattern = if text.starts_with('/') { text.clone() } else { format!("{}/{text}", escape(directory)) };
            let pattern =
                "*?[]".chars().fold(pattern, |pattern, c| pattern.replace(&escape(c.to_string()), &format!("[{c}]")));
            let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
            let paths = glob::glob_with(&unescape(&pattern).to_string_lossy(), options);
            matches.extend(paths.into_iter().flatten().flatten().map(OsString::from));
        }
        Ok(if matches.is_empty() { vec![unescape(&text)] } else { matches })
    }
}

/// `%{readfile:PATH}` is read when its command starts, since an earlier command may write the file.
fn substitute_file_contents(text: &str, directory: &Path) -> Result<String, String> {
    let Some((before, (path, after))) =
        text.split_once("%{readfile:").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return Ok(text.into());
    };
    let contents = crate::tools::read_file(&directory.join(unescape(path)))?;
    Ok(format!("{before}{}{}", String::from_utf8_lossy(&contents), substitute_file_contents(after, directory)?))
}

impl fmt::Display for Redirect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelling =
            OPERATIONS.iter().find(|(_, operation)| *operation == self.operation).map_or("", |found| found.0);
        write!(f, "{spelling}{}", crate::transcript::quote(&unescape(&self.target.text)))
    }
}
