//! `drivecheck filecheck`, which is also what runs under the name `FileCheck`.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use filecheck::Invocation;

use crate::exit::Exit;

/// Match an input against the CHECK lines of a file, as LLVM's FileCheck does
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    /// FileCheck's own arguments; `drivecheck filecheck --help` lists them
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        Ok(run(&self.arguments))
    }
}

/// Distributions add the release to the name: `FileCheck-22`.
pub fn is_own_name(stem: &OsStr) -> bool {
    stem.to_str().is_some_and(|stem| stem.split('-').next() == Some("FileCheck"))
}

pub fn run(arguments: &[OsString]) -> Exit {
    let for_a_person = io::stderr().is_terminal();
    let report = filecheck::run(Invocation {
        arguments,
        extra_options: &std::env::var("FILECHECK_OPTS").unwrap_or_default(),
        working_directory: Path::new(""),
        is_cancelled: &|| false,
        stdin: &mut || filecheck::read_limited(io::stdin().lock(), 0),
        color: for_a_person && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        concise: for_a_person,
    });
    // The status is the answer, and stands whether or not anyone reads the text.
    let _ = io::stdout().write_all(&report.stdout);
    let _ = io::stderr().write_all(&report.stderr);
    Exit::Original(report.status)
}
