//! The record of what a test ran, from which its log is written.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use process::{Outcome, Status};

use crate::script::Line;
use crate::shell::unescape;

/// The maximum number of bytes of one output stream in a log.
const MAX_OUTPUT_LENGTH: usize = 16 << 10;
const MAX_OUTPUT_LINES: usize = 200;

#[derive(Default)]
pub struct Transcript {
    text: String,
    /// Where the current RUN line starts in `text`.
    line_start: usize,
    line_number: usize,
    program: String,
    /// The latest pipeline, as a command for a real shell.
    reproduction: String,
    commands_in_pipeline: usize,
    pub warnings: Vec<String>,
    /// The ways in which the test checks less than it seems to.
    pub lints: Vec<String>,
}

impl Transcript {
    pub fn start_line(&mut self, line: &Line) {
        (self.line_start, self.line_number) = (self.text.len(), line.number);
        self.text += &format!("RUN: at line {}: {}\n", line.number, unescape(&line.text).display());
    }

    pub fn start_pipeline(&mut self, directory: &Path) {
        self.reproduction = format!("cd {} &&", quote(directory.as_os_str()));
        self.commands_in_pipeline = 0;
    }

    pub fn start_command(&mut self, words: &[OsString], redirects: impl Iterator<Item = String>) {
        let mut words =
            words.iter().skip_while(|word| *word == "not" || *word == "--crash").map(|word| quote(word)).peekable();
        self.program =
            words.peek().and_then(|path| path.rsplit('/').next()).unwrap_or_default().trim_end_matches('\'').into();
        // It exists only inside a test; without it, the command shows the jobs that it was given.
        if self.program == "check-jobs" {
            return;
        }
        self.reproduction += if self.commands_in_pipeline > 0 { " |" } else { "" };
        self.commands_in_pipeline += 1;
        for word in words.chain(redirects) {
            self.reproduction.extend([" ", if word == "FileCheck" { "drivecheck filecheck" } else { &word }]);
        }
    }

    pub fn end_command(&mut self, outcome: &Outcome, is_expected: bool, is_last: bool) {
        if is_last {
            self.add_output(&outcome.stdout);
        } else if !is_expected && outcome.status != Status::Exited(0) {
            // Its own diagnostic went down the pipe, where the next command is unlikely to show it.
            let text = String::from_utf8_lossy(&outcome.stdout);
            self.add_output(
                text.split_inclusive('\n').filter(|line| line.contains("error: ")).collect::<String>().as_bytes(),
            );
        }
        self.add_output(&outcome.stderr);
        if !is_expected {
            let explanation = if outcome.status == Status::Exited(0) { ", where `not` expects a failure" } else { "" };
            self.add_note(&format!("{} {}{explanation}", self.program, outcome.status));
        }
    }

    fn add_output(&mut self, bytes: &[u8]) {
        let start = &bytes[..bytes.len().min(MAX_OUTPUT_LENGTH)];
        let length = memchr::memchr_iter(b'\n', start).nth(MAX_OUTPUT_LINES - 1).map_or(start.len(), |end| end + 1);
        String::from_utf8_lossy(&bytes[..length]).lines().for_each(|line| self.text.extend(["  ", line, "\n"]));
        if bytes.len() > length {
            self.text += &format!("  [{} more bytes]\n", bytes.len() - length);
        }
    }

    pub fn add_note(&mut self, text: &str) {
        self.text.extend([text, "\n"]);
    }

    pub fn add_warning(&mut self, text: &str) {
        self.warnings.push(format!("line {}: {text}", self.line_number));
    }

    /// Adds a lint about the current RUN line.
    pub fn add_line_lint(&mut self, text: &str) {
        self.lints.push(format!("line {}: {text}", self.line_number));
    }

    /// Everything that ran.
    pub fn take_full_log(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// The last RUN line alone, and how to repeat it.
    pub fn take_failure_log(&mut self) -> String {
        let text = self.take_full_log().split_off(std::mem::take(&mut self.line_start));
        format!("{text}To reproduce:\n  {}\n", self.reproduction)
    }
}

/// For a POSIX shell.
pub fn quote(word: &OsStr) -> String {
    plan::shell::quote(&word.to_string_lossy()).into_owned()
}
