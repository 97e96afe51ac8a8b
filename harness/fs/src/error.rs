//! The error for a file that cannot be read, parsed or written.

use std::path::Path;

/// A file that cannot be used, with its name, its line where there is one, and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{location}: {cause}")]
pub struct FileError {
    pub location: String,
    pub cause: String,
}

impl FileError {
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self { location: path.display().to_string(), cause: cause.to_string() }
    }

    pub fn at(path: &Path, line: usize, cause: impl ToString) -> Self {
        Self { location: format!("{}:{line}", path.display()), cause: cause.to_string() }
    }
}
