//! The variables and files that a fork server read before `main`, and whether they are still the same.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::Environment;

const LOADER_FILES: [&str; 2] = ["/etc/ld.so.cache", "/etc/ld.so.preload"];
/// Read by the runtime of an instrumented library, which also caches the process ID for its output file.
const PROFILE_VARIABLES: [&str; 2] = ["LLVM_PROFILE_FILE", "GCOV_PREFIX"];

/// Changes when a file is replaced or rewritten, or a directory gains or loses an entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileVersion {
    device: u64,
    inode: u64,
    change_time: (i64, i64),
}

impl FileVersion {
    /// `None` if `path` does not exist.
    pub fn read(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let change_time = (metadata.ctime(), metadata.ctime_nsec());
        Some(FileVersion { device: metadata.dev(), inode: metadata.ino(), change_time })
    }
}

#[derive(Default)]
pub struct LoadInputs {
    environment: Environment,
    variable_names: BTreeSet<OsString>,
    /// The libraries, and the directories in which a new library could take the place of one.
    files: Vec<(PathBuf, Option<FileVersion>)>,
}

impl LoadInputs {
    /// Parses the records of `shim/load_log.rs`. Fails if loading did something that a fork would not repeat.
    pub fn parse(records: &[u8], environment: &Environment) -> io::Result<Self> {
        let (mut variable_names, mut paths) = (BTreeSet::new(), BTreeSet::from(LOADER_FILES.map(Path::new)));
        for (tag, text) in records.split(|byte| *byte == 0).filter_map(<[u8]>::split_first) {
            let text = OsStr::from_bytes(text);
            match tag {
                b'V' if !PROFILE_VARIABLES.iter().any(|name| text == *name) => variable_names.insert(text.into()),
                b'P' if Path::new(text).is_absolute() => paths.insert(Path::new(text)),
                _ => return Err(io::Error::other(format!("loading the program depends on {}", text.display()))),
            };
        }
        let files = paths.into_iter().map(|path| (path.into(), FileVersion::read(path))).collect();
        Ok(LoadInputs { environment: environment.clone(), variable_names, files })
    }

    /// Whether the program would have loaded in the same way under `environment`.
    pub fn matches_environment(&self, environment: &Environment) -> bool {
        list_loader_variables(&self.environment).eq(list_loader_variables(environment))
            && self.variable_names.iter().all(|name| self.environment.get(name) == environment.get(name))
    }

    pub fn are_files_unchanged(&self) -> bool {
        self.files.iter().all(|(path, version)| FileVersion::read(path) == *version)
    }
}

/// The variables that the loader and the C library read without `getenv`.
pub fn list_loader_variables(environment: &Environment) -> impl Iterator<Item = (&OsString, &OsString)> {
    const PREFIXES: [&[u8]; 3] = [b"LD_", b"GLIBC_", b"MALLOC_"];
    environment.iter().filter(|(name, _)| PREFIXES.iter().any(|prefix| name.as_bytes().starts_with(prefix)))
}
