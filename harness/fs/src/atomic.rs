//! Replaces a file in one step.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::FileError;

/// A reader sees the old file or the new one, never a part of either. A link is followed, and a device or a pipe is
/// written to as it is.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    if path.parent() == Some("/dev".as_ref())
        || path.starts_with("/dev/fd")
        || path.metadata().is_ok_and(|metadata| !metadata.is_file())
    {
        return std::fs::write(path, contents);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(directory)?;
    let mut temp_file = tempfile::Builder::new().make_in(directory, |name| File::create_new(name))?;
    temp_file.as_file_mut().write_all(contents.as_ref())?;
    temp_file.persist(&path).map(drop).map_err(Into::into)
}

/// [`write_atomically`], with the path in its error.
pub fn replace_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
    write_atomically(path, contents).map_err(|error| FileError::new(path, error))
}
