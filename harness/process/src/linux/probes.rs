//! Records each system call of a traced program that takes a path.

use std::collections::HashMap;
use std::ffi::{c_int, c_long};
use std::io;
use std::path::PathBuf;

use nix::errno::Errno;
use nix::unistd::Pid;

use super::filter::NATIVE_ARCHITECTURE;
use super::tracer::{Event, Observer, ignore_missing_process, read_path};
use crate::Probe;

/// Number, name, and the index of the path argument. Where that is 1, argument 0 is a directory descriptor.
const PATH_CALLS: &[(c_long, &str, usize)] = &[
    (libc::SYS_openat, "openat", 1),
    (libc::SYS_openat2, "openat2", 1),
    (libc::SYS_statx, "statx", 1),
    (libc::SYS_faccessat, "faccessat", 1),
    (libc::SYS_faccessat2, "faccessat2", 1),
    (libc::SYS_readlinkat, "readlinkat", 1),
    (libc::SYS_execve, "execve", 0),
    (libc::SYS_execveat, "execveat", 1),
    (libc::SYS_chdir, "chdir", 0),
    (libc::SYS_statfs, "statfs", 0),
    #[cfg(target_pointer_width = "64")]
    (libc::SYS_newfstatat, "newfstatat", 1),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, "open", 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_stat, "stat", 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lstat, "lstat", 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_access, "access", 0),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_readlink, "readlink", 0),
];

const PTRACE_GET_SYSCALL_INFO: c_long = 0x420e;
const PTRACE_SYSCALL_INFO_EXIT: u8 = 2;

/// The kernel's `ptrace_syscall_info`. On exit from a call, `number` holds its result.
#[repr(C)]
#[derive(Default)]
struct SystemCallInfo {
    operation: u8,
    architecture: u32,
    pointers: [u64; 2],
    number: i64,
    arguments: [u64; 7],
}

pub struct ProbeObserver<'a> {
    probes: &'a mut Vec<Probe>,
    /// For each tracee inside a call, the index of the probe that awaits its result.
    pending: HashMap<Pid, usize>,
}

impl<'a> ProbeObserver<'a> {
    pub fn new(probes: &'a mut Vec<Probe>) -> Self {
        ProbeObserver { probes, pending: HashMap::new() }
    }
}

impl Observer for ProbeObserver<'_> {
    fn list_system_calls(&self) -> Vec<c_long> {
        PATH_CALLS.iter().map(|call| call.0).collect()
    }

    fn handle_event(&mut self, tracee: Pid, event: Event) -> io::Result<()> {
        let Event::SystemCall = event else { return Ok(()) };
        let mut info = SystemCallInfo::default();
        let (process, size) = (c_long::from(tracee.as_raw()), size_of::<SystemCallInfo>());
        // SAFETY: the kernel writes at most `size` bytes, and any bytes are a valid `SystemCallInfo`.
        if unsafe { libc::syscall(libc::SYS_ptrace, PTRACE_GET_SYSCALL_INFO, process, size, &raw mut info) } < 0 {
            return ignore_missing_process(Errno::last());
        }
        if info.operation == PTRACE_SYSCALL_INFO_EXIT {
            if let Some(index) = self.pending.remove(&tracee) {
                self.probes[index].existed = ![libc::ENOENT, libc::ENOTDIR].map(i64::from).contains(&-info.number);
            }
        } else if info.architecture != NATIVE_ARCHITECTURE {
            let message = "it makes the system calls of another architecture, as a 32-bit program does";
            return Err(io::Error::new(io::ErrorKind::Unsupported, message));
        } else if let Some(&(_, call, path_index)) = PATH_CALLS.iter().find(|call| call.0 == info.number as c_long)
            && let Some(path) = read_path(tracee, info.arguments[path_index] as usize)
        {
            let descriptor = if path_index == 1 { info.arguments[0] as c_int } else { libc::AT_FDCWD };
            if let Some(path) = join_to_descriptor(tracee, descriptor, path) {
                self.pending.insert(tracee, self.probes.len());
                self.probes.push(Probe { call, path, existed: true });
            }
        }
        Ok(())
    }

    fn awaits_result(&self, tracee: Pid) -> bool {
        self.pending.contains_key(&tracee)
    }
}

/// `None` if `descriptor` is needed and is not open, in which case the call accesses no path.
fn join_to_descriptor(tracee: Pid, descriptor: c_int, path: PathBuf) -> Option<PathBuf> {
    if descriptor == libc::AT_FDCWD || path.is_absolute() {
        return Some(path);
    }
    Some(std::fs::read_link(format!("/proc/{tracee}/fd/{descriptor}")).ok()?.join(path))
}
