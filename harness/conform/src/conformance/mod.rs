//! The conformance run: corpus, goldens and laws, as one list of checks with their failures grouped by cause.

mod causes;
mod corpus_checks;
mod golden_checks;
mod law_checks;
mod run;

use std::time::Duration;

pub use causes::CauseGroup;
use compare::RichText;
pub(crate) use law_checks::create_law_check;
pub use run::{ConformanceError, ConformanceRun, Selection, SuiteFiles};

/// The `check` of a waiver for a failed test or golden.
pub const WAIVER_CHECK: &str = "conformance";
/// The `check` of a waiver that names what a driver does not support. Those checks do not run.
pub const UNSUPPORTED_CHECK: &str = "unsupported";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Corpus,
    Goldens,
    Laws,
}

/// One test, golden or law, with its result.
#[derive(Clone, Debug)]
pub struct Check {
    pub part: Part,
    /// Such as `cuda/errors.cu`: a topic, then the name within it.
    pub name: String,
    pub status: CheckStatus,
    /// The log of a failure, or the reason for any other status.
    pub detail: String,
    /// Why a failed check fails.
    findings: Vec<CheckFinding>,
}

/// In the order in which reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckStatus {
    Failed,
    Refused,
    Unresolved,
    /// It fails because of a bug that the driver's upstream release has too.
    HasUpstreamBug,
    /// It passes although the driver's upstream release has a bug there.
    FixesUpstreamBug,
    ExpectedFailure,
    Waived,
    Unsupported,
    Skipped,
    Passed,
}

#[derive(Clone, Debug)]
struct CheckFinding {
    /// [`WAIVER_CHECK`], or a law's own.
    waiver_check: String,
    /// The sentence that a waiver matches.
    text: RichText,
    command: String,
    /// The cause that the check's other findings suggest, which holds if all checks with this sentence agree.
    cause_in_context: Option<RichText>,
    cause: RichText,
}

/// The results of one driver.
#[derive(Clone, Debug, Default)]
pub struct DriverResults {
    pub driver_name: String,
    pub banner: Option<String>,
    pub release: Option<u32>,
    /// The CMake settings that were accounted for.
    pub cmake_settings: Vec<String>,
    /// The vendor patches that were accounted for.
    pub patch_names: Vec<&'static str>,
    pub checks: Vec<Check>,
    /// Of the findings that no waiver covers, the most widespread first.
    pub causes: Vec<CauseGroup>,
    /// A sentence for each waiver that no longer applies, because its findings have spread.
    pub exceeded_limits: Vec<String>,
    pub elapsed: Duration,
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Part::Corpus => "corpus",
            Part::Goldens => "goldens",
            Part::Laws => "laws",
        }
    }
}

impl DriverResults {
    pub fn list_checks(&self, status: CheckStatus) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| check.status == status)
    }
}

impl Check {
    fn new(part: Part, name: impl Into<String>, status: CheckStatus, detail: impl Into<String>) -> Self {
        Self { part, name: name.into(), status, detail: detail.into(), findings: Vec::new() }
    }

    pub fn topic(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    /// Such as `corpus :: cuda/errors.cu`.
    pub fn format_name(&self) -> String {
        format!("{} :: {}", self.part.name(), self.name)
    }
}

impl CheckFinding {
    fn new(text: RichText, cause: RichText, command: String) -> Self {
        Self { waiver_check: WAIVER_CHECK.into(), text, command, cause_in_context: None, cause }
    }
}
