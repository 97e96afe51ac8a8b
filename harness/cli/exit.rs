//! The exit statuses that every command shares.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Clean,
    Findings,
    /// The harness could not do the job, and has printed the reason.
    Incomplete,
    /// The status that the program we stand in for would give.
    Original(u8),
}

impl Exit {
    pub fn status(self) -> u8 {
        match self {
            Exit::Clean => 0,
            Exit::Findings => 1,
            Exit::Incomplete => 2,
            Exit::Original(status) => status,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.status().into()
    }
}

/// Says why the job could not be done, unless it is that the reader of our output has left.
pub fn report_error(error: anyhow::Error) -> ExitCode {
    if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) {
        let _ = writeln!(std::io::stderr(), "drivecheck: error: {error:#}");
    }
    Exit::Incomplete.into()
}
