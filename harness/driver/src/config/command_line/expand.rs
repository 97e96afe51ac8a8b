//! Replaces each `@file` with the arguments in that file.

use std::io::ErrorKind;

use host::Host;
use options::response;
use plan::Refusal;

use super::program::{Mode, ProgramName};
use super::token::{ArgSource, Token};
use crate::config::host_paths::make_absolute;
use crate::config::profile::Profile;
use crate::types::path;

/// Far above any real build; a few files that each name the next one twice would otherwise never end.
const MAX_ARG_COUNT: usize = 4_000_000;
const MAX_FILE_COUNT: usize = 10_000;
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax<'a> {
    Gnu,
    Windows,
    /// A configuration file, whose `--config=` lines are looked for in these directories.
    Config(&'a [&'a str]),
}

#[derive(Debug)]
pub enum ExpandError {
    /// clang's own message.
    Rejected(String),
    Refused(Refusal),
}

pub struct Expander<'a> {
    host: &'a dyn Host,
    syntax: Syntax<'a>,
    /// In cl mode, `/link` takes only the rest of its own line.
    link_ends_with_line: bool,
    open: Vec<String>,
    files: usize,
    pub arguments: Vec<Token>,
}

/// The arguments of `argv` with response files expanded, in the syntax that the mode and `--rsp-quoting` select.
pub fn expand_response_files(argv: &[String], host: &dyn Host, profile: &Profile) -> Result<Vec<String>, ExpandError> {
    Ok(expand_to_tokens(argv, host, profile)?.into_iter().map(|token| token.text).collect())
}

pub fn expand_to_tokens(argv: &[String], host: &dyn Host, profile: &Profile) -> Result<Vec<Token>, ExpandError> {
    let named = argv.first().and_then(|program| ProgramName::parse(program, profile).mode);
    let cl = super::program::get_mode_as_written(argv).map_or(named, Mode::find_named) == Some(Mode::Cl);
    let quoting = argv.iter().rev().find_map(|argument| match argument.as_str() {
        "--rsp-quoting=posix" => Some(Syntax::Gnu),
        "--rsp-quoting=windows" => Some(Syntax::Windows),
        _ => None,
    });
    let mut expander = Expander::new(host, quoting.unwrap_or(if cl { Syntax::Windows } else { Syntax::Gnu }));
    expander.link_ends_with_line = cl;
    argv.iter().try_for_each(|argument| expander.push(argument.clone(), &ArgSource::CommandLine))?;
    Ok(expander.arguments)
}

impl<'a> Expander<'a> {
    pub fn new(host: &'a dyn Host, syntax: Syntax<'a>) -> Self {
        Self { host, syntax, link_ends_with_line: false, open: Vec::new(), files: 0, arguments: Vec::new() }
    }

    fn push(&mut self, argument: String, source: &ArgSource) -> Result<(), ExpandError> {
        if let Some(name) = argument.strip_prefix('@') {
            let file = make_absolute(self.host, name);
            if matches!(self.syntax, Syntax::Config(_)) || self.host.exists(&file) {
                return self.get_include(&file);
            }
        }
        self.arguments.push(Token::new(argument, source.clone()));
        Ok(())
    }

    pub fn get_include(&mut self, file: &str) -> Result<(), ExpandError> {
        let refused = |what: &str| ExpandError::Refused(Refusal::new(format!("{what}, at '{file}'")));
        self.files += 1;
        if self.files > MAX_FILE_COUNT || self.open.len() >= MAX_DEPTH || self.arguments.len() > MAX_ARG_COUNT {
            return Err(refused(&format!(
                "over {MAX_FILE_COUNT} response files, {MAX_DEPTH} levels or {MAX_ARG_COUNT} words"
            )));
        }
        let identity = self.host.real_path(file).unwrap_or_else(|| file.to_owned());
        if self.open.contains(&identity) {
            return Err(ExpandError::Rejected(format!("recursive expansion of: '{file}'")));
        }
        let bytes = self.host.read(file).map_err(|error| {
            let origin = match error.kind() {
                ErrorKind::IsADirectory => "Is a directory",
                ErrorKind::PermissionDenied => "Permission denied",
                _ => "No such file or directory",
            };
            ExpandError::Rejected(format!("cannot not open file '{file}': {origin}"))
        })?;
        let text = response::decode(&bytes).ok_or_else(|| refused("a response file that is not UTF-8 or UTF-16"))?;
        self.open.push(identity);
        let is_config = matches!(self.syntax, Syntax::Config(_));
        let source = if is_config { ArgSource::ConfigFile(file.into()) } else { ArgSource::ResponseFile(file.into()) };
        for argument in self.split(&text, path::parent(file))? {
            self.push(argument, &source)?;
        }
        self.open.pop();
        Ok(())
    }

    fn split(&self, text: &str, directory: &str) -> Result<Vec<String>, ExpandError> {
        match self.syntax {
            Syntax::Gnu => Ok(response::split_gnu(text)),
            Syntax::Windows if self.link_ends_with_line => {
                Ok(response::split_windows(text).into_iter().flat_map(close_link).collect())
            }
            Syntax::Windows => Ok(response::split_windows(text).concat()),
            Syntax::Config(search) => {
                response::split_config(text).iter().map(|argument| self.resolve(argument, directory, search)).collect()
            }
        }
    }

    /// In a configuration file, other files are named relative to it.
    fn resolve(&self, argument: &str, directory: &str, search: &[&str]) -> Result<String, ExpandError> {
        let mut pieces = argument.split("<CFGDIR>");
        let first = pieces.next().unwrap_or_default().to_owned();
        let argument = pieces.fold(first, |before, after| path::join([&(before + directory), after]));
        let file = match (argument.strip_prefix('@'), argument.strip_prefix("--config=")) {
            (Some(name), _) if !path::is_absolute(name) => path::join([directory, name]),
            (_, Some(name)) if name.contains('/') => path::join([directory, name]),
            (_, Some(name)) => super::config::find(self.host, search, name)
                .ok_or_else(|| ExpandError::Rejected(format!("cannot not find configuration file: {name}")))?,
            _ => return Ok(argument),
        };
        Ok(format!("@{file}"))
    }
}

/// Marks where a `/link` must stop. No argument of a command line can hold a NUL.
pub const END_OF_LINE: &str = "\0";

fn close_link(mut line: Vec<String>) -> Vec<String> {
    if line.iter().any(|argument| argument.strip_prefix(['/', '-']).is_some_and(|name| name.starts_with("link"))) {
        line.push(END_OF_LINE.to_owned());
    }
    line
}
