//! One program that the driver would start.

use crate::{ArgList, Origin};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Job {
    pub program: String,
    /// Where the program's path comes from.
    pub program_origin: Origin,
    pub args: ArgList,
    /// Whether `-###` marks the job `(in-process)`.
    pub in_process: bool,
}
