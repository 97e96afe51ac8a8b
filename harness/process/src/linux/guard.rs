//! Kills the running process groups if this process dies by SIGKILL and cannot do so itself.

use std::io::{self, PipeWriter, Write};
use std::os::fd::AsRawFd;
use std::sync::OnceLock;

use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::waitpid;
use nix::unistd::{ForkResult, Pid, fork};

const MAX_GROUPS: usize = 1024;

/// A helper process, started on first use. It receives each group's ID at its start and the negated ID at its end.
#[derive(Default)]
pub struct Guard(OnceLock<Option<(Pid, PipeWriter)>>);

/// Unregisters a process group when dropped.
pub struct Registration<'a>(&'a Guard, Pid);

impl Guard {
    pub fn register(&self, group: Pid) -> Registration<'_> {
        self.send(group.as_raw());
        Registration(self, group)
    }

    fn send(&self, message: i32) {
        if let Some((_, pipe)) = self.0.get_or_init(|| start_helper().ok()) {
            let _ = { pipe }.write_all(&message.to_ne_bytes());
        }
    }
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        self.0.send(-self.1.as_raw());
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some((id, _)) = self.0.take().flatten() {
            let _ = kill(id, Signal::SIGKILL).and_then(|()| waitpid(id, None));
        }
    }
}

fn start_helper() -> io::Result<(Pid, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    // SAFETY: the child makes only system calls, allocates nothing, and never returns.
    if let ForkResult::Parent { child } = unsafe { fork()? } {
        return Ok((child, writer));
    }
    // The helper must not keep open a pipe that another process waits on, nor die with our group.
    // SAFETY: no code that owns a closed descriptor runs in this process again.
    let is_detached =
        unsafe { libc::dup2(reader.as_raw_fd(), 0) == 0 && libc::syscall(libc::SYS_close_range, 1, u32::MAX, 0) == 0 };
    if is_detached && nix::unistd::setsid().is_ok() {
        let (mut groups, mut message) = ([0; MAX_GROUPS], 0i32);
        // SAFETY: `message` has room for the bytes requested.
        while unsafe { libc::read(0, (&raw mut message).cast(), size_of::<i32>()) } > 0 {
            let (old, new) = if message > 0 { (0, message) } else { (-message, 0) };
            groups.iter_mut().filter(|group| **group == old).take(1).for_each(|group| *group = new);
        }
        groups
            .into_iter()
            .filter(|group| *group != 0)
            .for_each(|group| _ = killpg(Pid::from_raw(group), Signal::SIGKILL));
    }
    // SAFETY: `_exit` is async-signal-safe.
    unsafe { libc::_exit(0) }
}
