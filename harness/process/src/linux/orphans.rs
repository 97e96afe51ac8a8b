//! Kills the processes that left their group, and so outlived the command that started them.

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};

/// Makes such processes children of this one. It is for a program's top level, since it takes every child that
/// comes after it for one of them.
pub struct Orphans {
    /// Children from before: a shell can hand over its own with `exec`.
    inherited: Vec<i32>,
}

impl Orphans {
    /// The maximum depth of the process tree.
    const MAX_DEPTH: usize = 100;

    pub fn adopt() -> Self {
        let _ = nix::sys::prctl::set_child_subreaper(true);
        Orphans { inherited: list_children() }
    }

    /// Returns the names of those that were still running.
    pub fn kill_all(self) -> Vec<String> {
        let mut names = Vec::new();
        let adopted = || list_children().into_iter().filter(|id| !self.inherited.contains(id)).collect::<Vec<_>>();
        let generations = std::iter::repeat_with(adopted).take_while(|children| !children.is_empty());
        for id in generations.take(Self::MAX_DEPTH).flatten().map(nix::unistd::Pid::from_raw) {
            if waitpid(id, Some(WaitPidFlag::WNOHANG)) == Ok(WaitStatus::StillAlive) {
                names.extend(std::fs::read_to_string(format!("/proc/{id}/comm")).map(|name| name.trim().to_owned()));
                let _ = kill(id, Signal::SIGKILL).and_then(|()| waitpid(id, None));
            }
        }
        names
    }
}

fn list_children() -> Vec<i32> {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children"))).collect();
    lists.split_whitespace().flat_map(str::parse).collect()
}
