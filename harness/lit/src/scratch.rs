//! The directory in which one run keeps its tests' files and its sysroots.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use sysroot::{Catalog, Store};
use tempfile::TempDir;

/// Removed when dropped, unless it is kept.
pub struct Scratch {
    directory: TempDir,
    sysroots: Store,
}

impl Scratch {
    pub fn new(sysroots: Catalog) -> io::Result<Self> {
        Self::new_in(&tempfile::env::temp_dir(), sysroots)
    }

    pub fn new_in(parent: &Path, sysroots: Catalog) -> io::Result<Self> {
        // Digits only: random letters could, occasionally, match a CHECK-NOT.
        let name = format!("drivecheck.{:010}", RandomState::new().hash_one(()) as u32);
        let directory = tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir_in(parent.canonicalize()?)?;
        let scratch = Scratch { sysroots: Store::new(sysroots, directory.path().join("sysroots")), directory };
        std::fs::create_dir(scratch.get_temp_directory())?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.directory.path()
    }

    pub fn sysroots(&self) -> &Store {
        &self.sysroots
    }

    /// Leaves the directory in place, since the commands that reproduce a failure name files in it.
    pub fn keep(self) -> PathBuf {
        self.directory.keep()
    }

    pub(crate) fn get_output_directory(&self) -> PathBuf {
        self.path().join("out")
    }

    pub(crate) fn get_temp_directory(&self) -> PathBuf {
        self.path().join("tmp")
    }
}
