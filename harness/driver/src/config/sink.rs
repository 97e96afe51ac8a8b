//! The outputs of one run other than its jobs.

use std::cell::RefCell;

use options::Diagnostics;

#[derive(Debug, Default)]
pub struct OutputSink {
    pub diagnostics: Diagnostics,
    pub stdout: RefCell<String>,
    pub database: RefCell<Vec<DatabaseEntry>>,
    /// The paths that [`plan::Origin::Probe`] indexes.
    pub found_paths: RefCell<Vec<String>>,
    pub temporaries: RefCell<Vec<Temporary>>,
}

/// Text that the driver itself adds to a file before any job runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DatabaseEntry {
    /// `-` is standard output.
    pub file: String,
    /// A directory to make first.
    pub directory: Option<String>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Temporary {
    File(String),
    Directory(String),
}
