//! Opens the files that a command's redirections name.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use process::{Outcome, Sink, Status};

use super::parse::{Operation, Redirect, Streams};
use crate::tools::{Output, format_path_error};

pub struct Redirections {
    pub stdin: Vec<u8>,
    /// Replaces `stdin` if present.
    pub stdin_file: Option<Arc<File>>,
    pub stdout: Sink,
    pub stderr: Sink,
    stdout_path: Option<PathBuf>,
    pub stderr_path: Option<PathBuf>,
}

impl Redirections {
    pub fn open(redirects: &[Redirect], directory: &Path, stdin: Vec<u8>) -> Result<Self, String> {
        let mut opened = Redirections {
            stdin,
            stdin_file: None,
            stdout: Sink::Stdout,
            stderr: Sink::Stderr,
            stdout_path: None,
            stderr_path: None,
        };
        for redirect in redirects {
            let [target] = &redirect.target.expand(directory)?[..] else {
                return Err(format!("`{redirect}` names several files"));
            };
            let path = directory.join(target);
            match (redirect.operation, target.to_str()) {
                (Operation::Read, _) => {
                    opened.stdin_file = Some(File::open(&path).map_err(format_path_error(&path))?.into())
                }
                (Operation::Write { streams, .. }, Some("/dev/stdout")) | (Operation::Join(streams), Some("1")) => {
                    opened.set_sink(streams, opened.stdout.clone(), opened.stdout_path.clone());
                }
                (Operation::Write { streams, .. }, Some("/dev/stderr")) | (Operation::Join(streams), Some("2")) => {
                    opened.set_sink(streams, opened.stderr.clone(), opened.stderr_path.clone());
                }
                (Operation::Write { streams, append }, _) => opened.write_to(streams, path, append)?,
                (Operation::Join(Streams::Stdout), _) => opened.write_to(Streams::Both, path, false)?,
                (Operation::Join(_), _) => return Err(format!("Unsupported redirect: {redirect}")),
            }
        }
        Ok(opened)
    }

    /// Moves the contents of `stdin_file` into `stdin`, for a command that runs in process.
    pub fn load_stdin_file(&mut self) -> Result<(), String> {
        if let Some(file) = self.stdin_file.take() {
            let contents = file.metadata().and_then(|metadata| filecheck::read_limited(&*file, metadata.len()));
            self.stdin = contents.map_err(|error| format!("cannot read the standard input: {error}"))?;
        }
        Ok(())
    }

    fn write_to(&mut self, streams: Streams, path: PathBuf, append: bool) -> Result<(), String> {
        let file = OpenOptions::new().write(true).create(true).append(append).truncate(!append).open(&path);
        let file = file.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        self.set_sink(streams, Sink::File(Arc::new(file)), Some(path));
        Ok(())
    }

    fn set_sink(&mut self, streams: Streams, sink: Sink, path: Option<PathBuf>) {
        if streams != Streams::Stderr {
            (self.stdout, self.stdout_path) = (sink.clone(), path.clone());
        }
        if streams != Streams::Stdout {
            (self.stderr, self.stderr_path) = (sink, path);
        }
    }

    /// Sends the output of a command that ran in process where a program's would have gone.
    pub fn write_output(&self, output: Output) -> io::Result<Outcome> {
        let mut outcome = Outcome::from(Status::Exited(output.status.into()));
        for (sink, mut bytes) in [(&self.stdout, output.stdout), (&self.stderr, output.stderr)] {
            match sink {
                Sink::File(file) => (&**file).write_all(&bytes)?,
                Sink::Stderr => outcome.stderr.append(&mut bytes),
                Sink::Stdout | Sink::Capture => outcome.stdout.append(&mut bytes),
            }
        }
        Ok(outcome)
    }
}
