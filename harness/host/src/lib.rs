//! The reference driver's one door to files and environment.

mod disk;
mod snapshot;

pub use disk::Disk;
pub use snapshot::Snapshot;

/// What a path leads to, after links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    File { executable: bool },
    Directory,
}

/// A machine as a driver sees it. Every call is a probe: what is asked, and when, is behavior.
///
/// In the text that it returns, U+FFFD replaces each byte that is not UTF-8.
pub trait Host {
    fn entry(&self, path: &str) -> Option<Entry>;

    fn read(&self, path: &str) -> std::io::Result<Vec<u8>>;

    /// The names in a directory, in the file system's own order; none if it cannot be read.
    fn list(&self, path: &str) -> Vec<String>;

    /// The absolute path with every link resolved.
    fn real_path(&self, path: &str) -> Option<String>;

    fn variable(&self, name: &str) -> Option<String>;

    /// When the file was last changed, in seconds since 1970.
    fn modified(&self, _path: &str) -> Option<u64> {
        None
    }

    /// Runs a program that reports on the machine, such as `offload-arch`. If it ends in time, the result is its output
    /// when it succeeds.
    fn query(&self, _program: &str, _args: &[&str], _timeout: std::time::Duration) -> Option<Option<String>> {
        None
    }

    fn current_directory(&self) -> Option<String>;

    /// Where the numbers in the names of temporary files start.
    fn entropy(&self) -> u32 {
        0
    }

    fn exists(&self, path: &str) -> bool {
        self.entry(path).is_some()
    }

    fn is_directory(&self, path: &str) -> bool {
        self.entry(path) == Some(Entry::Directory)
    }

    fn is_file(&self, path: &str) -> bool {
        matches!(self.entry(path), Some(Entry::File { .. }))
    }

    fn is_executable(&self, path: &str) -> bool {
        self.entry(path) == Some(Entry::File { executable: true })
    }

    fn read_text(&self, path: &str) -> Option<String> {
        self.read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}
