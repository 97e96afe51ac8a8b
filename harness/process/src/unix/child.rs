//! A running program, however it was started, and the ordinary way to start one.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use nix::unistd::Pid;

use crate::{Command, Confinement, Status, find_program};

pub(crate) trait Child {
    /// The process, which leads a group of its own.
    fn id(&self) -> Pid;

    /// Its status, if it ends within `timeout`.
    fn wait(&mut self, timeout: Duration) -> io::Result<Option<Status>>;
}

pub(crate) struct Cold(duct::Handle);

impl Cold {
    pub fn start(path: &Path, command: &Command, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Self> {
        let configure = command.make_spawn_hook();
        let mut expression = duct::cmd(path, &command.args)
            .full_env(&command.environment)
            .stdin_file(stdin)
            .stdout_file(stdout)
            .stderr_file(stderr)
            .unchecked()
            .before_spawn(move |spawn| {
                configure(spawn);
                Ok(())
            });
        if let Some(directory) = &command.working_directory {
            expression = expression.dir(directory);
        }
        Confinement::spawn_under(command.confinement.as_deref(), || expression.start()).map(Cold)
    }
}

impl Child for Cold {
    fn id(&self) -> Pid {
        Pid::from_raw(self.0.pids()[0] as i32)
    }

    // Polling needs no SIGCHLD handler, and a program that has closed its output is about to end.
    fn wait(&mut self, timeout: Duration) -> io::Result<Option<Status>> {
        let start = Instant::now();
        loop {
            if let Some(output) = self.0.try_wait()? {
                return Ok(Some(output.status.into()));
            }
            if start.elapsed() >= timeout {
                return Ok(None);
            }
            std::thread::sleep(start.elapsed() / 4);
        }
    }
}

impl Command {
    pub(crate) fn get_argv0(&self) -> &OsStr {
        self.argv0.as_deref().unwrap_or(self.program.as_os_str())
    }

    pub(crate) fn resolve_program(&self) -> io::Result<PathBuf> {
        let directory = self.working_directory.as_deref().unwrap_or(Path::new("."));
        if !directory.is_dir() {
            return Err(io::Error::other(format!("working directory {} does not exist", directory.display())));
        }
        let search = self.environment.get(OsStr::new("PATH")).cloned().or_else(|| std::env::var_os("PATH"));
        find_program(&self.program, &search.unwrap_or_default(), directory)
            .ok_or_else(|| io::Error::other("command not found"))
    }

    /// Returns a hook that sets `argv[0]`, the umask and a new process group.
    pub(crate) fn make_spawn_hook(&self) -> impl Fn(&mut std::process::Command) + Send + Sync + 'static {
        let (name, umask) = (self.get_argv0().to_owned(), self.umask);
        move |command| {
            command.arg0(&name).process_group(0);
            if let Some(mask) = umask {
                // SAFETY: `umask` is async-signal-safe.
                unsafe {
                    command.pre_exec(move || {
                        libc::umask(mask as libc::mode_t);
                        Ok(())
                    });
                }
            }
        }
    }
}

impl From<ExitStatus> for Status {
    fn from(status: ExitStatus) -> Self {
        status.code().map_or_else(|| Status::Signalled(status.signal().unwrap_or(0)), Status::Exited)
    }
}
