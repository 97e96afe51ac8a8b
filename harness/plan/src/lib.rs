//! What a driver would do for one command: its messages, its jobs and its exit status.

mod arg_list;
mod default_rule;
mod diagnostic;
mod job;
mod parse;
mod print;
mod refusal;
pub mod shell;

pub use arg_list::{ArgList, JobArg, Origin, WithOrigin};
pub use default_rule::DefaultRule;
pub use diagnostic::{Diagnostic, Message, Severity};
pub use job::Job;
pub use refusal::Refusal;

/// A driver's whole answer to one command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// What goes to standard output, such as the output for `-print-resource-dir`.
    pub stdout: String,
    /// What goes to standard error before any job, in order.
    pub messages: Vec<Message>,
    pub jobs: Vec<Job>,
    /// The exit status of the driver itself, before any job runs.
    pub status: i32,
    /// Whether diagnostics are printed in color.
    pub colored: bool,
}

impl Plan {
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.messages.iter().filter_map(|message| match message {
            Message::Diagnostic(diagnostic) => Some(diagnostic),
            Message::Text(_) => None,
        })
    }
}
