//! lit's internal shell.

mod builtins;
mod compatibility;
mod dispatch;
mod escape;
mod layouts;
mod parse;
mod pipeline;
mod prefixes;
mod redirect;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use process::{Command, Environment, Launcher, Scope};

use crate::Driver;
use crate::python::Installation;
use crate::transcript::Transcript;
pub use compatibility::check_compatibility;
pub use escape::{escape, unescape};
use parse::Connector;
pub use parse::{Sequence, parse};

pub const SURVIVORS_WARNING: &str = "a command left processes running; they were killed";

pub struct Shell<'a> {
    pub launcher: &'a Launcher,
    pub driver: &'a Driver,
    /// Present under a `lit.cfg.py`, where every command must behave as it does in this lit.
    pub lit: Option<&'a Installation>,
    pub scope: Arc<Scope>,
    pub working_directory: PathBuf,
    pub environment: Environment,
    pub deadline: Option<Instant>,
    pub pipefail: bool,
    pub state: builtins::State,
    pub transcript: &'a mut Transcript,
    /// If present, the driver's commands are collected here and not run.
    pub dry_run_commands: Option<Vec<Command>>,
}

/// What ends a test at once, regardless of `not`, `||` or a pipe.
#[derive(Debug)]
pub enum AbortReason {
    /// A command could not be started.
    ShellError(String),
    /// An error for which lit raises a Python exception.
    Unresolved(String),
    TimedOut,
    OutputLimitExceeded,
    Interrupted,
    Refused(String),
}

impl Shell<'_> {
    /// Runs one RUN line, and returns whether it succeeded.
    pub fn run(&mut self, sequence: &Sequence) -> Result<bool, AbortReason> {
        let mut succeeded = true;
        for (connector, pipeline) in &sequence.pipelines {
            if matches!(
                (connector, succeeded),
                (Connector::Always, _) | (Connector::And, true) | (Connector::Or, false)
            ) {
                succeeded = self.run_pipeline(pipeline)?;
            }
        }
        Ok(succeeded)
    }
}
