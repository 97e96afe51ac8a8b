//! A job with the information that is needed to execute it.

use crate::types::tool_kind::ToolKind;
use plan::Job;
/// A job, with what is needed to run it.
#[derive(Clone, Debug)]
pub struct Command {
    pub job: Job,
    pub tool: ToolKind,
    pub inputs: Vec<String>,
    /// The files to remove if the job fails.
    pub outputs: Vec<String>,
    /// The files to remove only if the job crashes, such as dependency files.
    pub side_outputs: Vec<String>,
    /// Variables to set on top of the driver's own.
    pub environment: Vec<(String, String)>,
    pub response_file: ResponseFile,
    /// If so, an exit status of 1 needs no further argument from the driver.
    pub reports_own_errors: bool,
    /// Whether any earlier failure cancels the job. CUDA, HIP and SYCL would report a source's errors once per target.
    pub is_skipped_after_failure: bool,
    /// A line for standard output before the job starts, as `/showFilenames` asks.
    pub announcement: Option<String>,
    /// Files that the driver itself writes for the job, with their text.
    pub generated: Vec<(String, String)>,
}

impl Command {
    /// Whether the job is `-cc1` or `-cc1as`.
    pub fn is_clang(&self) -> bool {
        self.job.args.texts().next().is_some_and(|first| first.starts_with("-cc1"))
    }
}

/// How a program takes a line that is too long for the system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResponseFile {
    Unsupported,
    Gnu,
}
