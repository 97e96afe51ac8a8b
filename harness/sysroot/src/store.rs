//! Unpacks each sysroot once, when it is first requested.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::{Catalog, Error, Source};

pub struct Store {
    catalog: Catalog,
    directory: PathBuf,
    unpacked: Mutex<BTreeMap<Source, PathBuf>>,
}

impl Store {
    /// The first sysroot called NAME will be at `directory/NAME`. The caller removes `directory`.
    pub fn new(catalog: Catalog, directory: impl Into<PathBuf>) -> Self {
        Store { catalog, directory: directory.into(), unpacked: Mutex::default() }
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The directory of a built-in sysroot.
    pub fn get_path(&self, name: &str) -> Result<PathBuf, Error> {
        self.unpack(self.catalog.find(name, [])?)
    }

    /// As `path`, but a `NAME.toml` in one of `directories` comes first.
    pub fn get_path_among(&self, directories: &[PathBuf], name: &str) -> Result<PathBuf, Error> {
        self.unpack(self.catalog.find(name, directories.iter().cloned())?)
    }

    fn unpack(&self, source: Source) -> Result<PathBuf, Error> {
        let mut unpacked = self.unpacked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(path) = unpacked.get(&source) {
            return Ok(path.clone());
        }
        // Two suites of one run may each have a manifest of this name.
        let namesakes = unpacked.keys().filter(|other| other.name() == source.name()).count();
        let parent = if namesakes == 0 { self.directory.clone() } else { self.directory.join(format!(".{namesakes}")) };
        let path = parent.join(source.name());
        let tree = self.catalog.read(&source)?;
        tree.unpack(&path).map_err(|cause| Error::Unwritable { path: path.clone(), cause })?;
        unpacked.insert(source, path.clone());
        Ok(path)
    }
}
