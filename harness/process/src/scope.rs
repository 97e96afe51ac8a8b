//! State shared by a sequence of commands, such as the RUN lines of one test.

use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Debug, Default)]
pub struct Scope {
    /// The address layouts of the warm starts so far; `None` if they may be reused.
    used_layouts: Option<Mutex<Vec<u64>>>,
    pub(crate) keeps_descendants: bool,
    surviving_groups: Mutex<Vec<i32>>,
}

impl Scope {
    /// If set, no two commands are forked from the same address layout, for callers that compare their outputs.
    pub fn set_distinct_layouts(&mut self, are_distinct: bool) {
        self.used_layouts = are_distinct.then(Mutex::default);
    }

    /// If set, a command completes as in lit: when its process has exited and its output pipes are closed. Descendants
    /// that still run then are killed when the scope is dropped, and not at once.
    pub fn set_keeps_descendants(&mut self, keeps_descendants: bool) {
        self.keeps_descendants = keeps_descendants;
    }

    #[cfg_attr(not(warm_start), expect(dead_code))]
    pub(crate) fn lock_used_layouts(&self) -> Option<MutexGuard<'_, Vec<u64>>> {
        Some(self.used_layouts.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    #[cfg(unix)]
    pub(crate) fn add_surviving_group(&self, group: nix::unistd::Pid) {
        self.surviving_groups.lock().unwrap_or_else(PoisonError::into_inner).push(group.as_raw());
    }

    /// Kills the descendants that outlived their commands, and returns whether there were any.
    pub fn kill_survivors(&self) -> bool {
        let groups = std::mem::take(&mut *self.surviving_groups.lock().unwrap_or_else(PoisonError::into_inner));
        #[cfg(unix)]
        for group in &groups {
            let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(*group), nix::sys::signal::SIGKILL);
        }
        !groups.is_empty()
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.kill_survivors();
    }
}
