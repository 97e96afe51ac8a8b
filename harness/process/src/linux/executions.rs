//! Reports each successful `exec` of a traced program and its descendants.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString, c_long};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use nix::unistd::Pid;

use super::tracer::{Event, Observer, read_path};
use crate::Execution;

/// The index of `env_end` among the fields of `/proc/PID/stat` that follow the command name.
const ENVIRONMENT_END_FIELD: usize = 48;

pub struct ExecutionObserver<Callback> {
    on_execution: Callback,
    execution_count: usize,
    /// For each tracee, the index of the execution whose program it is running.
    current_execution: HashMap<Pid, usize>,
    /// Tracees whose `Attach` arrived before their parent's `Fork`.
    attached_early: HashSet<Pid>,
}

impl<Callback> ExecutionObserver<Callback> {
    pub fn new(on_execution: Callback) -> Self {
        let (current_execution, attached_early) = Default::default();
        ExecutionObserver { on_execution, execution_count: 0, current_execution, attached_early }
    }

    fn inherit_execution(&mut self, child: Pid, parent: Option<Pid>) {
        let index = parent.and_then(|parent| self.current_execution.get(&parent).copied());
        self.current_execution.extend(index.map(|index| (child, index)));
    }
}

impl<Callback: FnMut(Execution) + Send> Observer for ExecutionObserver<Callback> {
    fn list_system_calls(&self) -> Vec<c_long> {
        Vec::new()
    }

    fn handle_event(&mut self, tracee: Pid, event: Event) -> io::Result<()> {
        match event {
            Event::Fork { child } if !self.attached_early.remove(&child) => self.inherit_execution(child, Some(tracee)),
            Event::Attach if !self.current_execution.contains_key(&tracee) => {
                self.attached_early.insert(tracee);
                self.inherit_execution(tracee, read_creator(tracee));
            }
            Event::Exec => {
                let parent_index = self.current_execution.insert(tracee, self.execution_count);
                self.execution_count += 1;
                (self.on_execution)(read_execution(tracee, parent_index));
            }
            Event::Exit => _ = self.current_execution.remove(&tracee),
            Event::Fork { .. } | Event::Attach | Event::SystemCall => {}
        }
        Ok(())
    }

    fn awaits_result(&self, _: Pid) -> bool {
        false
    }
}

/// The leader of a thread, or the parent of a process.
fn read_creator(tracee: Pid) -> Option<Pid> {
    let status = std::fs::read(format!("/proc/{tracee}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let get_field = |name| status.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
    get_field("Tgid:").filter(|leader| *leader != tracee.as_raw()).or_else(|| get_field("PPid:")).map(Pid::from_raw)
}

/// Fields that the kernel hides, as it does for a program without read permission, are left empty.
fn read_execution(tracee: Pid, parent_index: Option<usize>) -> Execution {
    let proc_directory = PathBuf::from(format!("/proc/{tracee}"));
    let mut argv = read_strings(&proc_directory.join("cmdline"));
    let working_directory = proc_directory.join("cwd").read_link().unwrap_or_default();
    let executable = proc_directory.join("exe");
    let exec_path = read_exec_path(tracee).filter(|path| !path.starts_with("/dev/fd") && !path.starts_with("/proc"));
    let exec_path = exec_path.or_else(|| executable.read_link().ok()).or_else(|| argv.first().map(Into::into));
    let exec_path = exec_path.unwrap_or_default();
    let program: PathBuf = working_directory.join(&exec_path).components().collect();
    let get_file_id = |path: &Path| path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
    // For a script, the kernel replaces `argv[0]` with the interpreter, its optional argument and the script's path.
    if get_file_id(&program) != get_file_id(&executable)
        && let Some(index) = argv.iter().position(|argument| argument == exec_path.as_os_str())
    {
        argv.drain(..index);
    }
    let split_variable = |entry: &OsString| {
        let (name, rest) = entry.as_bytes().split_at(memchr::memchr(b'=', entry.as_bytes())?);
        Some((OsStr::from_bytes(name).into(), OsStr::from_bytes(&rest[1..]).into()))
    };
    let environment = read_strings(&proc_directory.join("environ")).iter().filter_map(split_variable).collect();
    Execution { program, argv, working_directory, environment, process_id: tracee.as_raw() as u32, parent_index }
}

/// The `AT_EXECFN` string, which the kernel stores directly after the environment on every architecture.
fn read_exec_path(tracee: Pid) -> Option<PathBuf> {
    let stat = std::fs::read(format!("/proc/{tracee}/stat")).ok()?;
    let fields = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
    read_path(tracee, fields.split_whitespace().nth(ENVIRONMENT_END_FIELD)?.parse().ok()?)
}

/// Reads a file of NUL-terminated strings.
fn read_strings(path: &Path) -> Vec<OsString> {
    let mut bytes = Vec::with_capacity(16 << 10);
    let _ = std::fs::File::open(path).and_then(|mut file| io::Read::read_to_end(&mut file, &mut bytes));
    let strings = bytes.strip_suffix(b"\0").into_iter().flat_map(|bytes| bytes.split(|byte| *byte == 0));
    strings.map(|string| OsStr::from_bytes(string).into()).collect()
}
