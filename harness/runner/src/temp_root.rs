//! The one temporary directory of a run, outside which no driver may write.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

static PATH: OnceLock<PathBuf> = OnceLock::new();

/// While it exists, every `tempfile` directory of this process is inside it. It is removed when dropped, unless a
/// directory inside it was kept.
pub struct TempRoot(PathBuf);

#[derive(Debug, thiserror::Error)]
pub enum TempRootError {
    #[error("cannot create a directory in {} (TMPDIR): {cause}", parent.display())]
    Create { parent: PathBuf, cause: std::io::Error },
    #[error("TMPDIR is {}, and clang replaces each `%` in it with a random digit; use another directory", .0.display())]
    Percent(PathBuf),
    #[error("TMPDIR is {}, which is not UTF-8; use another directory", .0.display())]
    NotUtf8(PathBuf),
}

impl TempRoot {
    /// Call this once, before any driver is opened.
    pub fn create() -> Result<Self, TempRootError> {
        let parent = Some(std::env::temp_dir()).filter(|path| !path.as_os_str().is_empty()).unwrap_or("/tmp".into());
        let create_error = |cause| TempRootError::Create { parent: parent.clone(), cause };
        let real_parent = parent.canonicalize().map_err(create_error)?;
        match real_parent.to_str() {
            Some(text) if text.contains('%') => return Err(TempRootError::Percent(real_parent)),
            None => return Err(TempRootError::NotUtf8(real_parent)),
            Some(_) => {}
        }
        // Digits only: random letters in a path could match a CHECK-NOT.
        let number = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u32;
        let directory =
            tempfile::Builder::new().prefix(&format!("drivecheck.{number:010}")).rand_bytes(0).tempdir_in(real_parent);
        let path = directory.map_err(create_error)?.keep();
        if PATH.set(path.clone()).is_ok() {
            let _ = tempfile::env::override_temp_dir(&path);
        }
        Ok(Self(path))
    }

    /// The directory, if this process has created one.
    pub fn get_path() -> Option<&'static Path> {
        PATH.get().map(PathBuf::as_path)
    }
}

impl Drop for TempRoot {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir(&self.0);
    }
}
