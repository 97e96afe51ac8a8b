//! Runs a command under a tracer, to list the paths that it accesses or the programs that it executes.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

#[cfg(target_os = "linux")]
use crate::linux::{executions::ExecutionObserver, probes::ProbeObserver, tracer};
use crate::{Command, Environment, Launcher, Outcome, Status};

/// A run, with every path that the process and its descendants passed to a system call.
#[derive(Clone, Debug)]
pub struct Trace {
    pub outcome: Outcome,
    pub probes: Vec<Probe>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    /// The system call's name.
    pub call: &'static str,
    /// As the program spelled it. A path relative to a directory descriptor is joined to that directory's path.
    pub path: PathBuf,
    pub existed: bool,
}

/// A run, with every successful `exec` in order. The first is that of the command itself.
#[derive(Clone, Debug)]
pub struct ExecutionTrace {
    pub outcome: Outcome,
    pub executions: Vec<Execution>,
}

/// One successful `exec`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Execution {
    /// The path passed to `exec`, made absolute without resolving links. For a `#!` script, the script.
    pub program: PathBuf,
    /// Includes `argv[0]`, which for a `#!` script is the path passed to `exec`.
    pub argv: Vec<OsString>,
    pub working_directory: PathBuf,
    pub environment: Environment,
    pub process_id: u32,
    /// The index of the execution that forked this process, or that this one replaced in the same process.
    pub parent_index: Option<usize>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("this system does not let us trace a program: {0}")]
pub struct TracingDenied(pub String);

impl Launcher {
    /// Runs `command` cold, and lists the paths that it and its descendants access.
    pub fn trace(&self, command: &Command) -> Result<Trace, TracingDenied> {
        let mut probes = Vec::new();
        let result = cfg_select! {
            target_os = "linux" => tracer::run_captured(self, command, &mut ProbeObserver::new(&mut probes)),
            _ => Err(create_unsupported_error()),
        };
        Ok(Trace { outcome: result.or_else(|error| classify_error(command, error))?, probes })
    }

    /// Runs `command` cold with its output captured, and lists the programs that it and its descendants execute.
    pub fn trace_executions(&self, command: &Command) -> Result<ExecutionTrace, TracingDenied> {
        let mut executions = Vec::new();
        let outcome = self.trace_executions_with(command, |execution| executions.push(execution))?;
        Ok(ExecutionTrace { outcome, executions })
    }

    /// Like `trace_executions`, but calls `on_execution` while each process is stopped before its first instruction.
    pub fn trace_executions_with(
        &self,
        command: &Command,
        on_execution: impl FnMut(Execution) + Send,
    ) -> Result<Outcome, TracingDenied> {
        let result = cfg_select! {
            target_os = "linux" => tracer::run_captured(self, command, &mut ExecutionObserver::new(on_execution)),
            _ => Err(create_unsupported_error()),
        };
        result.or_else(|error| classify_error(command, error))
    }

    /// Like `trace_executions_with`, but the command inherits our standard streams and process group, and has no
    /// timeout or output limit. Returns when it exits; descendants that outlive it are detached and keep running.
    pub fn trace_executions_in_foreground(
        &self,
        command: &Command,
        on_execution: impl FnMut(Execution) + Send,
    ) -> Result<Status, TracingDenied> {
        let result = cfg_select! {
            target_os = "linux" => tracer::run_in_foreground(command, &mut ExecutionObserver::new(on_execution)),
            _ => Err(create_unsupported_error()),
        };
        result.or_else(|error| Ok(classify_error(command, error)?.status))
    }
}

#[cfg(not(target_os = "linux"))]
fn create_unsupported_error() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "tracing needs Linux")
}

/// Separates a failure to trace from a failure to start the program.
fn classify_error(command: &Command, error: io::Error) -> Result<Outcome, TracingDenied> {
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(libc::EPERM | libc::EIO)) {
        return Err(TracingDenied(error.to_string()));
    }
    match error.kind() {
        io::ErrorKind::Unsupported => Err(TracingDenied(error.to_string())),
        _ => Ok(Outcome::not_started(&command.program, &error)),
    }
}
