//! The host as one run sees it: relative to `-working-directory`, and checked for paths that are not UTF-8.

use std::borrow::Cow;
use std::cell::OnceCell;

use host::{Entry, Host};
use plan::Refusal;

use crate::types::path;

pub struct HostView<'a> {
    host: &'a dyn Host,
    pub working_directory: OnceCell<String>,
    /// The first probed path that a lossy conversion has changed.
    lossy_path: OnceCell<String>,
}

impl<'a> HostView<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, working_directory: OnceCell::new(), lossy_path: OnceCell::new() }
    }

    /// A host replaces bytes that are not UTF-8 with U+FFFD. A plan that probed or contains such text would name the
    /// wrong files.
    pub fn check_encoding<'t>(&'t self, output: impl Iterator<Item = &'t str>) -> Result<(), Refusal> {
        match self.lossy_path.get().map(String::as_str).into_iter().chain(output).find(|text| is_lossy(text)) {
            Some(text) => Err(Refusal::new(format!("a path or variable that is not UTF-8, in '{}'", text.trim_end()))),
            None => Ok(()),
        }
    }

    fn resolve<'p>(&self, path: &'p str) -> Cow<'p, str> {
        let resolved: Cow<str> = match self.working_directory.get() {
            Some(directory) if !path::is_absolute(path) => path::join([directory, path]).into(),
            _ => path.into(),
        };
        if is_lossy(&resolved) {
            self.lossy_path.get_or_init(|| resolved.to_string());
        }
        resolved
    }
}

fn is_lossy(text: &str) -> bool {
    !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER)
}

impl Host for HostView<'_> {
    fn entry(&self, path: &str) -> Option<Entry> {
        self.host.entry(&self.resolve(path))
    }

    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        self.host.read(&self.resolve(path))
    }

    fn read_text(&self, path: &str) -> Option<String> {
        self.host.read_text(&self.resolve(path))
    }

    fn list(&self, path: &str) -> Vec<String> {
        self.host.list(&self.resolve(path))
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.host.real_path(&self.resolve(path))
    }

    fn modified(&self, path: &str) -> Option<u64> {
        self.host.modified(&self.resolve(path))
    }

    fn query(&self, program: &str, arguments: &[&str], deadline: std::time::Duration) -> Option<Option<String>> {
        self.host.query(&self.resolve(program), arguments, deadline)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.host.variable(name).filter(|_| name != "PWD" || self.working_directory.get().is_none())
    }

    fn current_directory(&self) -> Option<String> {
        self.working_directory.get().cloned().or_else(|| self.host.current_directory())
    }

    fn entropy(&self) -> u32 {
        self.host.entropy()
    }
}
