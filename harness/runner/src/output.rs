//! A driver's output, or the reason that there is none.

use plan::{Message, Plan, Refusal};
use process::{Outcome, Status};

/// What a driver printed before it ended by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Why a driver has no output. Each message completes "the driver ...".
///
/// Failures have no `==`: two drivers that both fail do not agree.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("does not model {0}")]
    Refused(String),
    #[error("crashed: it {how}")]
    Crashed { how: String, stderr: String },
    #[error("hung: it ran past its deadline")]
    TimedOut,
    #[error("flooded its output")]
    OutputLimitExceeded,
    #[error("printed text that is not UTF-8")]
    InvalidUtf8,
    #[error("printed nothing, and exited with status {0}")]
    Silent(i32),
    #[error("printed neither a job nor an error")]
    NoPlan,
    #[error("rejects a trivial compile: {0}")]
    RejectsTrivialCompile(String),
    #[error("printed an incomplete job")]
    TruncatedPlan,
    #[error("is GCC, whose plans are not clang's")]
    Gcc,
    #[error("could not start: {0}")]
    NotStarted(String),
    #[error("was interrupted")]
    Interrupted,
}

impl Failure {
    /// False if the driver refused the command, is not clang-compatible, did not start or was interrupted.
    pub fn is_driver_defect(&self) -> bool {
        !matches!(self, Self::Refused(_) | Self::Gcc | Self::NotStarted(_) | Self::Interrupted)
    }
}

impl Output {
    pub fn from_outcome(outcome: Outcome) -> Result<Self, Failure> {
        let stderr = || String::from_utf8_lossy(&outcome.stderr).into_owned();
        let crashed = |status: Status| Failure::Crashed { how: status.to_string(), stderr: stderr() };
        let status = match outcome.status {
            Status::Exited(Refusal::STATUS) => return Err(parse_refusal(&stderr())),
            // A wrapper script reports its child's death as a shell does.
            Status::Exited(code @ 129..=159) => return Err(crashed(Status::Signalled(code - 128))),
            Status::Exited(126 | 127) => return Err(Failure::NotStarted(stderr().trim().replace('\n', "; "))),
            Status::Exited(code) => code,
            Status::Signalled(signal) => return Err(crashed(Status::Signalled(signal))),
            Status::TimedOut => return Err(Failure::TimedOut),
            Status::OutputLimitExceeded => return Err(Failure::OutputLimitExceeded),
            Status::Interrupted => return Err(Failure::Interrupted),
            Status::NotStarted(cause) => return Err(Failure::NotStarted(cause)),
        };
        let text = |bytes| String::from_utf8(bytes).map_err(|_| Failure::InvalidUtf8);
        Ok(Self { status, stdout: text(outcome.stdout)?, stderr: text(outcome.stderr)? })
    }

    pub fn into_plan(self) -> Result<Plan, Failure> {
        if self.stdout.trim().is_empty() && self.stderr.trim().is_empty() {
            return Err(Failure::Silent(self.status));
        }
        // A wrapper that filters its driver's text may send it to standard output.
        let piped = self.stderr.is_empty().then(|| Plan::parse("", &self.stdout, self.status));
        if let Some(plan) = piped.filter(|plan| !plan.jobs.is_empty() || plan.diagnostics().next().is_some()) {
            return Ok(plan);
        }
        let plan = Plan::parse(&self.stdout, &self.stderr, self.status);
        let has_line = |start: &str| {
            plan.messages.iter().any(|message| matches!(message, Message::Text(line) if line.starts_with(start)))
        };
        if has_line("COLLECT_GCC=") {
            Err(Failure::Gcc)
        } else if has_line(" \"") {
            Err(Failure::TruncatedPlan)
        } else {
            Ok(plan)
        }
    }
}

fn parse_refusal(stderr: &str) -> Failure {
    let what = stderr.lines().find_map(|line| line.strip_prefix(Refusal::PREFIX));
    Failure::Refused(what.unwrap_or("this command").to_owned())
}
