//! Follows the directives of a file and of those that it includes.

use std::collections::HashSet;

use host::Host;
use options::Opt as O;
use plan::Refusal;

use super::lex::{Token, lex};
use super::macros::Macros;
use super::{NESTING_LIMIT, SIZE_LIMIT, condition, predefined};
use crate::invocation::Invocation;

/// How many times one compilation may include a file.
const INCLUDE_LIMIT: usize = 1000;

pub fn preprocess(invocation: &Invocation, host: &dyn Host, source: &[u8]) -> Result<Vec<Token>, Refusal> {
    let (macros, once, out) = Default::default();
    let mut preprocessor = Preprocessor { invocation, host, macros, once, included: 0, bytes: 0, out };
    preprocessor.file("<built-in>", predefined::text(invocation).as_bytes(), 0)?;
    let mut command_line = String::new();
    for arg in invocation.args.peek_all([O::D, O::U]) {
        let (name, value) = arg.value().split_once('=').unwrap_or((arg.value(), "1"));
        let value = value.lines().next().unwrap_or_default();
        command_line += &if arg.is(O::D) { format!("#define {name} {value}\n") } else { format!("#undef {name}\n") };
    }
    command_line.extend(invocation.args.peek_all(O::include).map(|arg| format!("#include \"{}\"\n", arg.value())));
    preprocessor.file("<command line>", command_line.as_bytes(), 1)?;
    preprocessor.file(invocation.input_name(), source, 1)?;
    Ok(preprocessor.out)
}

struct Preprocessor<'a> {
    invocation: &'a Invocation,
    host: &'a dyn Host,
    macros: Macros,
    /// The real paths of the files that have `#pragma once`.
    once: HashSet<String>,
    included: usize,
    bytes: usize,
    out: Vec<Token>,
}

/// Where an open `#if` stands.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taking,
    Seeking,
    Done,
}

impl Preprocessor<'_> {
    fn file(&mut self, path: &str, bytes: &[u8], depth: usize) -> Result<(), Refusal> {
        self.bytes += bytes.len();
        if self.bytes > SIZE_LIMIT {
            return Err(Refusal::new(format!("more than {} MiB of source, with {path}", SIZE_LIMIT >> 20)));
        }
        let tokens = lex(path, bytes)?;
        let (mut rest, mut open) = (&tokens[..], Vec::<(Branch, bool)>::new());
        while let [first, after @ ..] = rest {
            let is_directive = first.is("#");
            let length = after.iter().take_while(|next| !(next.starts_line && (is_directive || next.is("#")))).count();
            let piece;
            (piece, rest) = rest.split_at(1 + length);
            let taking = open.last().is_none_or(|own| own.0 == Branch::Taking);
            let (name, line) = match piece {
                [_, name, line @ ..] if is_directive => (name, line),
                _ if is_directive || !taking => continue,
                _ => {
                    self.macros.expand(piece, &mut self.out)?;
                    continue;
                }
            };
            match (&*name.text, open.last_mut()) {
                ("if" | "ifdef" | "ifndef", _) if taking => open.push((self.branch(name, line)?, false)),
                ("if" | "ifdef" | "ifndef", _) => open.push((Branch::Done, false)),
                ("elif" | "else", Some((branch, after_else @ false))) => {
                    *branch = if *branch == Branch::Seeking { self.branch(name, line)? } else { Branch::Done };
                    *after_else = name.is("else");
                }
                ("endif", Some(_)) => drop(open.pop()),
                (word, _) if taking || word.starts_with("el") => self.directive(path, name, line, depth)?,
                _ => {}
            }
        }
        if open.is_empty() { Ok(()) } else { Err(Refusal::new(format!("an `#if` that {path} does not close"))) }
    }

    fn branch(&mut self, directive: &Token, line: &[Token]) -> Result<Branch, Refusal> {
        let holds = match (&*directive.text, line) {
            ("else", _) => Some(true),
            ("ifdef" | "ifndef", [name]) if name.is_name() => Some(self.is_defined(name)? == directive.is("ifdef")),
            ("if" | "elif", _) => condition::evaluate(&self.numbers(line)?),
            _ => None,
        };
        let holds = holds.ok_or_else(|| directive.location.refuse("this condition"))?;
        Ok(if holds { Branch::Taking } else { Branch::Seeking })
    }

    /// A condition with a number in place of each `defined`, macro and name.
    fn numbers(&mut self, mut line: &[Token]) -> Result<Vec<Token>, Refusal> {
        let number = |token: &Token, value: bool| Token { text: if value { "1" } else { "0" }.into(), ..token.clone() };
        let (mut answered, mut expanded) = (Vec::new(), Vec::new());
        while let Some(token) = line.split_off_first() {
            let name;
            (name, line) = match line {
                [open, name, close, rest @ ..] if token.is("defined") && open.is("(") && close.is(")") => {
                    (Some(name), rest)
                }
                [name, rest @ ..] if token.is("defined") && name.is_name() => (Some(name), rest),
                _ => (None, line),
            };
            answered.push(if let Some(name) = name { number(token, self.is_defined(name)?) } else { token.clone() });
        }
        self.macros.expand(&answered, &mut expanded)?;
        for token in expanded.iter_mut().filter(|token| token.is_name()) {
            *token = number(token, self.is_defined(token).map(|_| false)?);
        }
        Ok(expanded)
    }

    fn is_defined(&self, name: &Token) -> Result<bool, Refusal> {
        let defined = self.macros.has(&name.text);
        if !defined && predefined::may_lack(self.invocation, &name.text) {
            return Err(name.location.refuse(format!("whether clang defines `{}`", name.text)));
        }
        Ok(defined)
    }

    fn directive(&mut self, path: &str, name: &Token, line: &[Token], depth: usize) -> Result<(), Refusal> {
        let words: Vec<&str> = line.iter().map(|token| &*token.text).collect();
        match (&*name.text, &words[..]) {
            ("define" | "undef", [word, ..]) if depth > 0 && predefined::is_switch(self.invocation, word) => {
                return Err(name.location.refuse(format!("changing the macro `{word}`")));
            }
            ("pragma", ["OPENCL", "EXTENSION", _, ":", "enable" | "disable"]) => self.out.extend_from_slice(&line[1..]),
            ("define", [_, ..]) => self.macros.define(&line[0], &line[1..])?,
            ("undef", [word]) => self.macros.remove(word),
            ("pragma", ["once"]) => self.once.extend(self.host.real_path(path)),
            ("include", ["<", inner @ .., ">"]) => self.include(None, &inner.concat(), name, depth)?,
            ("include", [quoted]) if quoted.len() > 2 && quoted.starts_with('"') && quoted.ends_with('"') => {
                let directory = path.rsplit_once('/').map_or(".", |parts| parts.0);
                self.include(Some(directory), &quoted[1..quoted.len() - 1], name, depth)?;
            }
            _ => return Err(name.location.refuse(format!("this `#{}`", name.text))),
        }
        Ok(())
    }

    /// `beside` is the directory of the including file, if the name is in quotes.
    fn include(&mut self, beside: Option<&str>, name: &str, directive: &Token, depth: usize) -> Result<(), Refusal> {
        self.included += 1;
        if depth > NESTING_LIMIT || self.included > INCLUDE_LIMIT {
            return Err(directive.location.refuse("this many includes"));
        }
        let given = |option| self.invocation.args.peek_all(option).map(|arg| arg.value());
        let quoted = beside.into_iter().chain(given(O::iquote).filter(|_| beside.is_some()));
        let directories = quoted.chain(given(O::I)).chain(given(O::isystem));
        let mut paths = directories
            .map(|directory| if name.starts_with('/') { name.into() } else { format!("{directory}/{name}") });
        match (paths.find(|path| self.host.is_file(path)), predefined::header(self.invocation, name)) {
            (Some(path), _) if self.host.real_path(&path).is_some_and(|real| self.once.contains(&real)) => Ok(()),
            (Some(path), _) => match self.host.read(&path) {
                Ok(bytes) => self.file(&path, &bytes, depth + 1),
                Err(error) => Err(directive.location.refuse(format!("a header that cannot be read ({error})"))),
            },
            (None, Some(text)) => self.file(name, text.as_bytes(), depth + 1),
            (None, None) => Err(directive.location.refuse(format!("the system or missing header `{name}`"))),
        }
    }
}
