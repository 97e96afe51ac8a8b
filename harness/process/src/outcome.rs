//! The exit status and output of a program.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub status: Status,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Descendants were still running when the program exited. They are killed, at once or with the `Scope`.
    pub left_children: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    OutputLimitExceeded,
    Interrupted,
    NotStarted(String),
}

impl Outcome {
    pub(crate) fn not_started(program: &std::path::Path, cause: &std::io::Error) -> Self {
        Status::NotStarted(format!("{}: {cause}", program.display())).into()
    }
}

impl From<Status> for Outcome {
    fn from(status: Status) -> Self {
        Outcome { status, stdout: Vec::new(), stderr: Vec::new(), left_children: false }
    }
}

impl Status {
    /// Whether the process was killed by `SIGPIPE`, or is a shell that reports this of its command.
    pub fn is_broken_pipe(&self) -> bool {
        const SIGPIPE: i32 = 13;
        *self == Status::Signalled(SIGPIPE) || *self == Status::Exited(128 + SIGPIPE)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Status::Exited(code) => write!(f, "exited with status {code}"),
            #[cfg(unix)]
            Status::Signalled(number) if let Ok(signal) = nix::sys::signal::Signal::try_from(*number) => {
                write!(f, "was killed by {signal}")
            }
            Status::Signalled(number) => write!(f, "was killed by signal {number}"),
            Status::TimedOut => f.write_str("ran past its deadline"),
            Status::OutputLimitExceeded => f.write_str("wrote more than the output limit"),
            Status::Interrupted => f.write_str("was interrupted"),
            Status::NotStarted(cause) => write!(f, "could not start: {cause}"),
        }
    }
}
