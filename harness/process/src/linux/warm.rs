//! Keeps loaded copies of programs, and decides when a run may be forked from one.

use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nix::unistd::Pid;

use super::elf;
use super::load_inputs::{FileVersion, list_loader_variables};
use super::server::{Request, Server};
use crate::unix::Child;
use crate::{Command, Environment, Status};

const MAX_IDLE_SERVERS: usize = 256;
/// A server with this many runs becomes a template. Making one costs about what as many runs then save.
const RUNS_BEFORE_TEMPLATE: u32 = 100;
/// Each template holds a copy of its program, about 250 MB for clang, so all of them take about an eighth of memory.
const MEMORY_PER_TEMPLATE: u64 = 2 << 30;
static MAX_TEMPLATES: LazyLock<usize> = LazyLock::new(|| {
    // The limit of a container, if there is one.
    let cgroup_limit =
        std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(|text| text.trim().parse().ok());
    let memory = nix::sys::sysinfo::sysinfo().map_or(0, |info| info.ram_total()).min(cgroup_limit.unwrap_or(u64::MAX));
    (memory / MEMORY_PER_TEMPLATE).clamp(2, 16) as usize
});
/// A scope that has used this many idle layouts of a program starts it cold, since another server would rarely be used.
const MAX_LAYOUTS_PER_SCOPE: usize = 8;

#[derive(Default)]
pub struct Pool(Mutex<State>);

#[derive(Default)]
struct State {
    is_forkable: HashMap<ProgramId, bool>,
    /// The most recently used is last.
    idle: Vec<(ProgramId, Server)>,
    /// Servers that only make copies of themselves, which fork faster. The newest is last.
    templates: Vec<(ProgramId, Server)>,
    are_templates_disabled: bool,
}

/// Changes when a binary is replaced or rewritten. Symbolic links to one binary share it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ProgramId {
    version: FileVersion,
    path: PathBuf,
}

pub struct Warm<'a> {
    pool: &'a Pool,
    program: ProgramId,
    server: Option<Server>,
    id: Pid,
    has_exited: bool,
}

impl Pool {
    /// `None` means that the command must start cold.
    pub fn start(&self, path: &Path, command: &Command, descriptors: &[OwnedFd; 3]) -> Option<Warm<'_>> {
        let program = self.identify_forkable(path)?;
        if has_unsupported_loader_variable(&command.environment) {
            return None;
        }
        let request = Request::new(command)?;
        let mut used_layouts = command.scope.as_ref().and_then(|scope| scope.lock_used_layouts());
        let mut server = self.acquire_server(&program, command, used_layouts.as_deref().map_or(&[], Vec::as_slice))?;
        used_layouts.iter_mut().for_each(|layouts| layouts.push(server.layout_id));
        let id = server.fork(&request, descriptors).ok()?;
        Some(Warm { pool: self, program, server: Some(server), id, has_exited: false })
    }

    pub fn disable_templates(&self) {
        self.lock_state().are_templates_disabled = true;
    }

    fn lock_state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if the binary at `path` must start cold.
    pub fn identify_forkable(&self, path: &Path) -> Option<ProgramId> {
        let program = ProgramId { version: FileVersion::read(path)?, path: path.canonicalize().ok()? };
        let is_forkable =
            *self.lock_state().is_forkable.entry(program.clone()).or_insert_with(|| elf::is_forkable(path));
        is_forkable.then_some(program)
    }

    fn acquire_server(&self, program: &ProgramId, command: &Command, used_layouts: &[u64]) -> Option<Server> {
        loop {
            let Some(server) = self.lock_state().take_server(program, command, used_layouts) else { break };
            if server.load_inputs.are_files_unchanged() {
                return Some(server);
            }
            self.lock_state().templates.retain(|(_, template)| template.layout_id != server.layout_id);
        }
        let is_used = |(id, server): &&(ProgramId, Server)| id == program && used_layouts.contains(&server.layout_id);
        if self.lock_state().idle.iter().filter(is_used).count() >= MAX_LAYOUTS_PER_SCOPE {
            return None;
        }
        let server = Server::start(&program.path, command).ok();
        if server.is_none() {
            self.lock_state().is_forkable.insert(program.clone(), false);
        }
        server
    }
}

impl State {
    /// Prefers an idle copy of a template, then a new copy, then any other idle server.
    fn take_server(&mut self, program: &ProgramId, command: &Command, used_layouts: &[u64]) -> Option<Server> {
        let is_usable = |(id, server): &(ProgramId, Server)| {
            id == program && !used_layouts.contains(&server.layout_id) && server.can_run(command)
        };
        let template_index = self.templates.iter().position(is_usable);
        let is_preferred = |entry: &(ProgramId, Server)| entry.1.is_copy || template_index.is_none();
        if let Some(index) = self.idle.iter().rposition(|entry| is_preferred(entry) && is_usable(entry)) {
            return Some(self.idle.remove(index).1);
        }
        let index = template_index?;
        self.templates[index].1.create_copy().inspect_err(|_| drop(self.templates.remove(index))).ok()
    }

    fn release_server(&mut self, program: ProgramId, server: Server) {
        let has_template = self.templates.iter().any(|(id, _)| *id == program);
        if server.run_count >= RUNS_BEFORE_TEMPLATE && !server.is_copy && !has_template && !self.are_templates_disabled
        {
            if self.templates.len() == *MAX_TEMPLATES {
                let (oldest, _) = self.templates.remove(0);
                self.idle.retain(|(id, server)| *id != oldest || !server.is_copy);
            }
            self.templates.push((program, server));
        } else {
            if self.idle.len() == MAX_IDLE_SERVERS {
                self.idle.remove(0);
            }
            self.idle.push((program, server));
        }
    }
}

impl Drop for State {
    /// Each server is slow to exit and is reaped when it is dropped, so all are killed first.
    fn drop(&mut self) {
        self.idle.iter().chain(&self.templates).for_each(|(_, server)| server.kill());
    }
}

/// Only a library path that means the same in every directory is carried into a server.
fn has_unsupported_loader_variable(environment: &Environment) -> bool {
    list_loader_variables(environment)
        .any(|(name, value)| name != "LD_LIBRARY_PATH" || std::env::split_paths(value).any(|entry| entry.is_relative()))
}

impl Child for Warm<'_> {
    fn id(&self) -> Pid {
        self.id
    }

    fn wait(&mut self, timeout: Duration) -> io::Result<Option<Status>> {
        let Some(server) = &mut self.server else { return Ok(None) };
        let status = server.wait(timeout)?;
        self.has_exited |= status.is_some();
        Ok(status)
    }
}

impl Drop for Warm<'_> {
    fn drop(&mut self) {
        if let Some(server) = self.server.take().filter(|_| self.has_exited) {
            self.pool.lock_state().release_server(self.program.clone(), server);
        }
    }
}
