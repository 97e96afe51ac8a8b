//! The description of one run of a program.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::{Confinement, Scope};

pub type Environment = BTreeMap<OsString, OsString>;

#[derive(Clone, Debug)]
pub struct Command {
    /// A path, or a name to look for on the `PATH` of `environment` (ours, if it has none).
    pub program: PathBuf,
    /// The name that the program sees itself called by; `program` if absent.
    pub argv0: Option<OsString>,
    pub args: Vec<OsString>,
    /// The whole environment: nothing is inherited.
    pub environment: Environment,
    pub working_directory: Option<PathBuf>,
    pub stdin: Vec<u8>,
    /// A file or pipe to use as standard input, instead of `stdin`.
    pub stdin_file: Option<Arc<File>>,
    pub stdout: Sink,
    pub stderr: Sink,
    pub umask: Option<u32>,
    pub timeout: Option<Duration>,
    /// The maximum number of bytes captured, or added to a file sink, before the process is killed.
    pub output_limit: usize,
    /// Restricts where the process and its descendants may write.
    pub confinement: Option<Arc<Confinement>>,
    /// The sequence of commands that this one belongs to.
    pub scope: Option<Arc<Scope>>,
}

/// Where an output stream goes.
#[derive(Clone, Debug)]
pub enum Sink {
    /// Into the field of the outcome that has the stream's name.
    Capture,
    /// Into the outcome's `stdout`, in the order written.
    Stdout,
    /// Into the outcome's `stderr`, in the order written.
    Stderr,
    File(Arc<File>),
}

impl Command {
    pub const DEFAULT_OUTPUT_LIMIT: usize = 256 << 20;

    pub fn new(program: impl Into<PathBuf>) -> Self {
        Command {
            program: program.into(),
            argv0: None,
            args: Vec::new(),
            environment: Environment::new(),
            working_directory: None,
            stdin: Vec::new(),
            stdin_file: None,
            stdout: Sink::Capture,
            stderr: Sink::Capture,
            umask: None,
            timeout: None,
            output_limit: Self::DEFAULT_OUTPUT_LIMIT,
            confinement: None,
            scope: None,
        }
    }
}

/// Finds an executable as a shell in `directory` would. Links are kept, since drivers go by their name.
pub fn find_program(name: impl AsRef<Path>, search_path: &OsStr, directory: &Path) -> Option<PathBuf> {
    let name = name.as_ref();
    let found = if name.to_string_lossy().contains(std::path::is_separator) {
        Some(directory.join(name)).filter(|path| path.exists())
    } else {
        std::env::split_paths(search_path)
            .map(|entry| directory.join(entry).join(name))
            .find(|path| is_executable(path))
    };
    std::path::absolute(found?).ok()
}

/// Whether this is a file that we may run.
pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    if nix::unistd::access(path, nix::unistd::AccessFlags::X_OK).is_err() {
        return false;
    }
    path.is_file()
}

/// Whether `path` is on a file system from which no program can be executed.
pub fn is_mounted_noexec(path: &Path) -> bool {
    cfg_select! {
        target_os = "linux" => {
            use nix::sys::statvfs::{FsFlags, statvfs};
            statvfs(path).is_ok_and(|file_system| file_system.flags().contains(FsFlags::ST_NOEXEC))
        }
        _ => false,
    }
}
