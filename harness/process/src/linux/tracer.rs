//! Follows a program and its descendants with ptrace, and reports their events to an observer.

use std::collections::HashSet;
use std::ffi::{OsString, c_int, c_long};
use std::io::{self, IoSliceMut};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::ScopedJoinHandle;
use std::time::Duration;

use nix::errno::Errno;
use nix::sys::ptrace::{self, Options};
use nix::sys::signal::{Signal, kill};
use nix::sys::uio::{RemoteIoVec, process_vm_readv};
use nix::unistd::Pid;

use super::filter::Filtered;
use crate::unix::{Child, Streams};
use crate::{Command, Launcher, Outcome, Status};

/// The stop signal of a system call exit, under `PTRACE_O_TRACESYSGOOD`.
const SYSCALL_STOP: c_int = libc::SIGTRAP | 0x80;

/// Every event but `Exit` is reported while the tracee is stopped.
#[derive(Clone, Copy)]
pub enum Event {
    /// The first stop of a new process or thread. It can precede or follow its parent's `Fork`.
    Attach,
    Fork {
        child: Pid,
    },
    Exec,
    /// Entry to one of `Observer::list_system_calls`, or exit from it.
    SystemCall,
    Exit,
}

pub trait Observer: Send {
    /// The system calls to stop at. If there are none, no seccomp filter is installed.
    fn list_system_calls(&self) -> Vec<c_long>;

    fn handle_event(&mut self, tracee: Pid, event: Event) -> io::Result<()>;

    /// Whether `tracee` should also stop when its current system call returns.
    fn awaits_result(&self, tracee: Pid) -> bool;
}

/// What happens to the remaining tracees when the command's own process exits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Survivors {
    Kill,
    Detach,
}

pub fn run_captured(launcher: &Launcher, command: &Command, observer: &mut dyn Observer) -> io::Result<Outcome> {
    let path = command.resolve_program()?;
    let (streams, [stdin, stdout, stderr]) = Streams::open(command)?;
    let mut spawn = std::process::Command::new(&path);
    spawn.stdin(stdin).stdout(stdout).stderr(stderr);
    command.make_spawn_hook()(&mut spawn);
    let (start_sender, start_receiver) = channel();
    let (status_sender, status_receiver) = channel();
    std::thread::scope(|scope| {
        // Only the thread that started a process may trace it.
        let tracer = scope.spawn(move || {
            let root = start_tracee(spawn, &path, command, observer)?;
            let _ = start_sender.send(root);
            follow_tracees(root, observer, Survivors::Kill).map(|status| _ = status_sender.send(status))
        });
        let outcome = start_receiver
            .recv()
            .map_err(|_| Errno::ECHILD.into())
            .and_then(|id| launcher.supervise(command, &mut Traced { id, status_receiver }, streams));
        join_thread(tracer).and(outcome)
    })
}

pub fn run_in_foreground(command: &Command, observer: &mut dyn Observer) -> io::Result<Status> {
    let path = command.resolve_program()?;
    let mut spawn = std::process::Command::new(&path);
    spawn.arg0(command.get_argv0());
    // The kernel detaches the survivors when their tracer thread exits.
    std::thread::scope(|scope| {
        join_thread(scope.spawn(|| {
            let root = start_tracee(spawn, &path, command, observer)?;
            follow_tracees(root, observer, Survivors::Detach)
        }))
    })
}

fn join_thread<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn start_tracee(
    mut spawn: std::process::Command,
    path: &Path,
    command: &Command,
    observer: &dyn Observer,
) -> io::Result<Pid> {
    spawn.args(&command.args).env_clear().envs(&command.environment);
    spawn.current_dir(command.working_directory.as_deref().unwrap_or(Path::new(".")));
    let system_calls = observer.list_system_calls();
    let filtered = (!system_calls.is_empty()).then(|| Filtered::new(path, command, &system_calls)).transpose()?;
    let confinement = command.confinement.clone();
    let prepare_child = move || {
        ptrace::traceme().map_err(|_| Errno::EPERM)?;
        confinement.iter().try_for_each(|confinement| confinement.restrict_current_thread())?;
        filtered.as_ref().map_or(Ok(()), |filtered| Err(filtered.exec()))
    };
    // SAFETY: the closure makes only system calls, and allocates nothing.
    unsafe { spawn.pre_exec(prepare_child) };
    Ok(Pid::from_raw(spawn.spawn()?.id() as i32))
}

struct Traced {
    id: Pid,
    status_receiver: Receiver<Status>,
}

impl Child for Traced {
    fn id(&self) -> Pid {
        self.id
    }

    fn wait(&mut self, timeout: Duration) -> io::Result<Option<Status>> {
        match self.status_receiver.recv_timeout(timeout) {
            Ok(status) => Ok(Some(status)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            // The tracer thread failed, and returns the error.
            Err(RecvTimeoutError::Disconnected) => Ok(Some(Status::Interrupted)),
        }
    }
}

/// Returns the status of `root`.
fn follow_tracees(root: Pid, observer: &mut dyn Observer, survivors: Survivors) -> io::Result<Status> {
    let mut options = Options::PTRACE_O_TRACESYSGOOD
        | Options::PTRACE_O_TRACEFORK
        | Options::PTRACE_O_TRACEVFORK
        | Options::PTRACE_O_TRACECLONE
        | Options::PTRACE_O_TRACEEXEC;
    options.set(Options::PTRACE_O_TRACESECCOMP, !observer.list_system_calls().is_empty());
    options.set(Options::PTRACE_O_EXITKILL, survivors == Survivors::Kill);
    let mut tracees = HashSet::new();
    let mut root_status = None;
    while let Some((tracee, wait_status)) = wait_for_tracee() {
        if !libc::WIFSTOPPED(wait_status) {
            tracees.remove(&tracee);
            observer.handle_event(tracee, Event::Exit)?;
            if tracee == root {
                root_status = Some(ExitStatus::from_raw(wait_status).into());
                if survivors == Survivors::Detach {
                    break;
                }
                tracees.iter().for_each(|survivor| _ = kill(*survivor, Signal::SIGKILL));
            }
            continue;
        }
        let get_event_pid = || ptrace::getevent(tracee).ok().map(|id| Pid::from_raw(id as i32));
        let (event, signal) = match (wait_status >> 16, libc::WSTOPSIG(wait_status)) {
            (libc::PTRACE_EVENT_SECCOMP, _) | (0, SYSCALL_STOP) => (Some(Event::SystemCall), 0),
            (libc::PTRACE_EVENT_EXEC, _) => {
                // A thread that calls `exec` takes its leader's ID, and no exit is reported for its own.
                get_event_pid().filter(|former| *former != tracee).map(|former| tracees.remove(&former));
                (Some(Event::Exec), 0)
            }
            (0, _) if tracees.insert(tracee) => {
                ptrace::setoptions(tracee, options).or_else(ignore_missing_process)?;
                let signal = if root_status.is_some() { libc::SIGKILL } else { 0 };
                (Some(if tracee == root { Event::Exec } else { Event::Attach }), signal)
            }
            (0, signal) => (None, signal),
            _ => (get_event_pid().map(|child| Event::Fork { child }), 0),
        };
        if let Err(error) = event.map_or(Ok(()), |event| observer.handle_event(tracee, event)) {
            let _ = kill(root, Signal::SIGKILL).and_then(|()| nix::sys::wait::waitpid(root, None));
            return Err(error);
        }
        let request = if observer.awaits_result(tracee) { libc::PTRACE_SYSCALL } else { libc::PTRACE_CONT };
        // nix cannot represent real-time signals.
        // SAFETY: neither request takes a pointer.
        let result = unsafe { libc::ptrace(request, tracee.as_raw(), 0usize, signal as usize) };
        Errno::result(result).map(drop).or_else(ignore_missing_process)?;
    }
    root_status.ok_or_else(|| Errno::ECHILD.into())
}

/// Returns a tracee of this thread and its wait status, or `None` if none is left.
fn wait_for_tracee() -> Option<(Pid, c_int)> {
    loop {
        let mut status = 0;
        // SAFETY: `status` is a valid location for the result.
        match Errno::result(unsafe { libc::waitpid(-1, &mut status, libc::__WALL | libc::__WNOTHREAD) }) {
            Err(Errno::EINTR) => {}
            result => return result.ok().map(|id| (Pid::from_raw(id), status)),
        }
    }
}

pub fn ignore_missing_process(error: Errno) -> io::Result<()> {
    if error == Errno::ESRCH { Ok(()) } else { Err(error.into()) }
}

/// Reads the C string at `address` in `tracee`. `None` if it is empty or unreadable.
pub fn read_path(tracee: Pid, address: usize) -> Option<PathBuf> {
    // No chunk crosses a page boundary, so each is read whole or not at all.
    const CHUNK_SIZE: usize = 256;
    let (mut path, mut chunk) = (Vec::new(), [0; CHUNK_SIZE]);
    while path.len() < libc::PATH_MAX as usize {
        let base = address.checked_add(path.len())?;
        let chunk = &mut chunk[base % CHUNK_SIZE..];
        let remote = [RemoteIoVec { base, len: chunk.len() }];
        process_vm_readv(tracee, &mut [IoSliceMut::new(chunk)], &remote).ok()?;
        let end = memchr::memchr(0, chunk);
        path.extend(&chunk[..end.unwrap_or(chunk.len())]);
        if end.is_some() {
            break;
        }
    }
    (!path.is_empty()).then(|| OsString::from_vec(path).into())
}
