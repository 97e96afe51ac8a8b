//! The real file system.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Entry, Host};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// The real file system, seen from this process or from a stated directory and environment.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    directory: Option<PathBuf>,
    environment: Option<BTreeMap<String, String>>,
    entropy: u32,
}

impl Disk {
    /// The view of a process started in `directory` with exactly these variables.
    pub fn at(directory: impl Into<PathBuf>, environment: BTreeMap<String, String>) -> Self {
        Self { directory: Some(directory.into()), environment: Some(environment), entropy: 0 }
    }

    /// This process's own view, with names for temporary files that no other process is likely to pick.
    pub fn with_random_names() -> Self {
        Self { entropy: std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u32, ..Self::default() }
    }

    fn resolve<'a>(&self, path: &'a str) -> Cow<'a, Path> {
        let path = Path::new(path);
        match &self.directory {
            Some(directory) if path.is_relative() && !path.as_os_str().is_empty() => directory.join(path).into(),
            _ => path.into(),
        }
    }
}

impl Host for Disk {
    fn entry(&self, path: &str) -> Option<Entry> {
        let metadata = fs::metadata(self.resolve(path)).ok()?;
        Some(if metadata.is_dir() { Entry::Directory } else { Entry::File { executable: is_executable(&metadata) } })
    }

    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if fs::File::open(self.resolve(path))?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
        {
            return Err(std::io::Error::other("it is larger than the limit of 256 MiB"));
        }
        Ok(bytes)
    }

    fn list(&self, path: &str) -> Vec<String> {
        let entries = fs::read_dir(self.resolve(path)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    fn real_path(&self, path: &str) -> Option<String> {
        fs::canonicalize(self.resolve(path)).ok().map(|path| path.to_string_lossy().into_owned())
    }

    fn modified(&self, path: &str) -> Option<u64> {
        Some(
            fs::metadata(self.resolve(path))
                .ok()?
                .modified()
                .ok()?
                .duration_since(std::time::UNIX_EPOCH)
                .ok()?
                .as_secs(),
        )
    }

    fn query(&self, program: &str, arguments: &[&str], timeout: std::time::Duration) -> Option<Option<String>> {
        let running = duct::cmd(&*self.resolve(program), arguments)
            .stdin_null()
            .stdout_capture()
            .stderr_null()
            .unchecked()
            .start()
            .ok()?;
        let result = running
            .wait_timeout(timeout)
            .ok()?
            .map(|output| output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned()));
        running.kill().ok().and(result)
    }

    fn variable(&self, name: &str) -> Option<String> {
        match &self.environment {
            Some(environment) => environment.get(name).cloned(),
            None => std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()),
        }
    }

    fn current_directory(&self) -> Option<String> {
        let directory = self.directory.clone().or_else(|| std::env::current_dir().ok())?;
        Some(directory.to_string_lossy().into_owned())
    }

    fn entropy(&self) -> u32 {
        self.entropy
    }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    metadata.is_file() && std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(metadata: &Metadata) -> bool {
    metadata.is_file()
}
