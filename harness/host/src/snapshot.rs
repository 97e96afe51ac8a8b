//! A host that asks its machine each question once.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::{Entry, Host};

/// For planning many commands against files that do not change meanwhile. Most of a plan's time is otherwise spent
/// in the system calls that look for GCC.
pub struct Snapshot<H> {
    host: H,
    entries: Cache<Option<Entry>>,
    lists: Cache<Vec<String>>,
    real_paths: Cache<Option<String>>,
    texts: Cache<Option<String>>,
    directory: Option<String>,
}

#[derive(Default)]
struct Cache<T>(RefCell<FxHashMap<Box<str>, T>>);

impl<T: Clone> Cache<T> {
    fn get(&self, path: &str, query: impl FnOnce() -> T) -> T {
        let known = self.0.borrow().get(path).cloned();
        known.unwrap_or_else(|| self.0.borrow_mut().entry(path.into()).or_insert_with(query).clone())
    }
}

impl<H: Host> Snapshot<H> {
    pub fn of(host: H) -> Self {
        Self {
            directory: host.current_directory(),
            host,
            entries: Cache::default(),
            lists: Cache::default(),
            real_paths: Cache::default(),
            texts: Cache::default(),
        }
    }
}

impl<H: Host> Host for Snapshot<H> {
    fn entry(&self, path: &str) -> Option<Entry> {
        self.entries.get(path, || self.host.entry(path))
    }

    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        self.host.read(path)
    }

    fn read_text(&self, path: &str) -> Option<String> {
        self.texts.get(path, || self.host.read_text(path))
    }

    fn list(&self, path: &str) -> Vec<String> {
        self.lists.get(path, || self.host.list(path))
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.real_paths.get(path, || self.host.real_path(path))
    }

    fn modified(&self, path: &str) -> Option<u64> {
        self.host.modified(path)
    }

    fn query(&self, program: &str, arguments: &[&str], timeout: std::time::Duration) -> Option<Option<String>> {
        self.host.query(program, arguments, timeout)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.host.variable(name)
    }

    fn current_directory(&self) -> Option<String> {
        self.directory.clone()
    }

    fn entropy(&self) -> u32 {
        self.host.entropy()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_result_is_cached() {
        let directory = tempfile::tempdir().unwrap();
        let host = Snapshot::of(crate::Disk::at(directory.path(), [].into()));
        assert!(!host.exists("early"));
        ["early", "late"].iter().for_each(|name| std::fs::write(directory.path().join(name), "").unwrap());
        assert!(!host.exists("early"));
        assert!(host.exists("late"));
    }
}
