//! Strips the `not` and `env` that precede a command, and applies them.

use std::ffi::OsString;

use bstr::ByteSlice;
use process::{Environment, Status};

use super::Shell;
use super::parse::{SimpleCommand, Word};

/// Set by `not --crash`, unless they are set already.
const CRASH_VARIABLES: [&str; 2] = ["LLVM_DISABLE_CRASH_REPORT", "LLVM_DISABLE_SYMBOLIZATION"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Negation {
    /// lit's `not`: the command must fail, but not crash.
    Not,
    /// `!`: it may also crash.
    Bang,
    /// LLVM's `not` program, for which exit statuses 126 and 127 count as a crash.
    ExternalNot,
    /// `not --crash`, which is always the program.
    Crash,
}

pub struct Resolved<'a> {
    /// Empty for a bare `env`.
    pub words: &'a [OsString],
    /// The outermost is first.
    negations: Vec<Negation>,
    /// Present if it differs from the shell's.
    pub environment: Option<Environment>,
}

impl Shell<'_> {
    pub(super) fn resolve_prefixes<'w>(&self, words: &'w [OsString]) -> Result<Resolved<'w>, String> {
        let mut resolved = Resolved { words, negations: Vec::new(), environment: None };
        while let [first, rest @ ..] = resolved.words {
            let is_not_program =
                || first.as_encoded_bytes().ends_with(b"not") && self.identify_llvm_tool(first) == Some("not");
            let (negation, rest) = match rest {
                _ if first == "env" => {
                    let environment = resolved.environment.get_or_insert_with(|| self.environment.clone());
                    resolved.words = update_environment(environment, rest);
                    continue;
                }
                _ if first == "!" => (Negation::Bang, rest),
                [flag, rest @ ..] if flag == "--crash" && is_not_program() => (Negation::Crash, rest),
                [flag, ..] if flag == "--crash" => break,
                _ if first == "not" && !resolved.has_external_not() => (Negation::Not, rest),
                _ if is_not_program() => (Negation::ExternalNot, rest),
                _ => break,
            };
            if rest.is_empty() {
                return Err("'not' requires a subcommand".into());
            } else if negation == Negation::Crash {
                let environment = resolved.environment.get_or_insert_with(|| self.environment.clone());
                CRASH_VARIABLES.into_iter().for_each(|name| _ = environment.entry(name.into()).or_insert("1".into()));
            }
            resolved.negations.push(negation);
            resolved.words = rest;
        }
        Ok(resolved)
    }
}

impl Resolved<'_> {
    pub fn has_external_not(&self) -> bool {
        self.negations.iter().any(|negation| matches!(negation, Negation::ExternalNot | Negation::Crash))
    }

    /// Whether the whole command, with its prefixes, succeeds if the program ends with `status`.
    pub fn is_expected(&self, status: &Status) -> bool {
        let mut status = status.clone();
        for negation in self.negations.iter().rev() {
            let is_crash = matches!(status, Status::Signalled(_));
            let is_abnormal = is_crash || matches!(status, Status::Exited(126 | 127));
            let succeeds = match negation {
                Negation::Crash => is_abnormal,
                Negation::ExternalNot if is_abnormal => false,
                Negation::Not if is_crash => return false,
                _ => status != Status::Exited(0),
            };
            status = Status::Exited((!succeeds).into());
        }
        status == Status::Exited(0)
    }
}

impl SimpleCommand {
    /// Splits the unexpanded words before the program, for static analysis.
    pub(super) fn split_prefixes(&self) -> (&[Word], &[Word]) {
        let (mut index, mut is_in_env) = (0, false);
        while let Some(word) = self.words.get(index) {
            match &*word.text {
                "env" => is_in_env = true,
                "-u" if is_in_env => index += 1,
                text if is_in_env && (text == "-i" || text.contains('=')) => {}
                text if matches!(text, "not" | "!") || text.ends_with("/not") => is_in_env = false,
                "--crash" if index > 0 => {}
                _ => break,
            }
            index += 1;
        }
        self.words.split_at(index.min(self.words.len()))
    }
}

/// Applies `-i`, `-u NAME` and `NAME=VALUE`, and returns the words after them.
pub fn update_environment<'a>(environment: &mut Environment, mut words: &'a [OsString]) -> &'a [OsString] {
    loop {
        words = match words {
            [flag, name, rest @ ..] if flag == "-u" => {
                environment.remove(name);
                rest
            }
            [flag, rest @ ..] if flag == "-i" => {
                environment.clear();
                rest
            }
            [assignment, rest @ ..] => {
                let Some((name, value)) = assignment.as_encoded_bytes().split_once_str("=") else { return words };
                environment.insert(name.to_os_str_lossy().into(), value.to_os_str_lossy().into());
                rest
            }
            [] => return words,
        };
    }
}
