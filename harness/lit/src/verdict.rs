//! The result of one test.

use std::borrow::Cow;
use std::time::{Duration, SystemTime};

use crate::python::{Metric, PythonResult};

#[derive(Clone, Debug)]
pub struct TestResult {
    /// For a result code that is no `Verdict`, the nearest one.
    pub verdict: Verdict,
    /// For a failure, the RUN line that failed, why, and how to repeat it. Otherwise, all that ran.
    pub log: String,
    /// Defects that the verdict does not reflect, such as a check line that checks nothing.
    pub warnings: Vec<String>,
    pub elapsed: Duration,
    pub attempt_count: u32,
    pub max_attempts: u32,
    pub(crate) start_time: SystemTime,
    pub(crate) worker_index: usize,
    /// Present if lit's Python code executed the test. Its `output` is moved to `log`.
    pub(crate) python: Option<Box<PythonResult>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    /// Passed on one of the retries that the test allows.
    FlakyPass,
    Fail,
    ExpectedFailure,
    UnexpectedPass,
    TimedOut,
    Skipped(String),
    /// Left out at the user's request.
    Excluded,
    /// The reference driver does not model one of the test's commands.
    Refused(String),
    HarnessError(String),
}

/// A `lit.Test.ResultCode`. A custom test format can define its own.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
pub struct ResultCode {
    pub name: Cow<'static, str>,
    pub label: Cow<'static, str>,
    pub is_failure: bool,
}

impl ResultCode {
    /// In the order of lit's summary.
    pub(crate) const STANDARD: &[ResultCode] = &[
        Self::new("EXCLUDED", "Excluded", false),
        Self::new("SKIPPED", "Skipped", false),
        Self::new("UNSUPPORTED", "Unsupported", false),
        Self::new("PASS", "Passed", false),
        Self::new("FLAKYPASS", "Passed With Retry", false),
        Self::new("FIXED", "Passed After Update", false),
        Self::new("XFAIL", "Expectedly Failed", false),
        Self::new("UNRESOLVED", "Unresolved", true),
        Self::new("TIMEOUT", "Timed Out", true),
        Self::new("REFUSED", "Refused", true),
        Self::new("FAIL", "Failed", true),
        Self::new("XPASS", "Unexpectedly Passed", true),
    ];

    const fn new(name: &'static str, label: &'static str, is_failure: bool) -> Self {
        ResultCode { name: Cow::Borrowed(name), label: Cow::Borrowed(label), is_failure }
    }

    pub(crate) fn get_standard(name: &str) -> &'static Self {
        Self::STANDARD.iter().find(|code| code.name == name).expect("the name is that of a standard code")
    }
}

impl TestResult {
    pub(crate) fn new(verdict: Verdict, log: String) -> Self {
        TestResult {
            verdict,
            log,
            warnings: Vec::new(),
            elapsed: Duration::ZERO,
            attempt_count: 1,
            max_attempts: 1,
            start_time: SystemTime::now(),
            worker_index: 0,
            python: None,
        }
    }

    pub(crate) fn from_python(mut result: PythonResult) -> Self {
        let mut log = std::mem::take(&mut result.output);
        let first_line = log.lines().next().unwrap_or_default().to_owned();
        let verdict = match &*result.code.name {
            "FLAKYPASS" | "FIXED" => Verdict::FlakyPass,
            "XFAIL" => Verdict::ExpectedFailure,
            "XPASS" => Verdict::UnexpectedPass,
            "TIMEOUT" => Verdict::TimedOut,
            "UNSUPPORTED" | "SKIPPED" => Verdict::Skipped(first_line),
            "EXCLUDED" => Verdict::Excluded,
            "UNRESOLVED" => Verdict::HarnessError(first_line),
            _ if result.code.is_failure => Verdict::Fail,
            _ => Verdict::Pass,
        };
        log.extend((!log.is_empty() && !log.ends_with('\n')).then_some('\n'));
        TestResult {
            elapsed: Duration::try_from_secs_f64(result.elapsed.unwrap_or(0.0)).unwrap_or_default(),
            attempt_count: result.attempts.0,
            max_attempts: result.attempts.1,
            python: Some(Box::new(result)),
            ..TestResult::new(verdict, log)
        }
    }

    pub fn code(&self) -> &ResultCode {
        self.python.as_ref().map_or_else(|| ResultCode::get_standard(self.verdict.code()), |result| &result.code)
    }

    pub(crate) fn metrics(&self) -> &[Metric] {
        self.python.as_ref().map_or(&[], |result| &result.metrics)
    }

    pub(crate) fn micro_results(&self) -> &[PythonResult] {
        self.python.as_ref().map_or(&[], |result| &result.micro_results)
    }
}

impl Verdict {
    pub fn is_failure(&self) -> bool {
        ResultCode::get_standard(self.code()).is_failure
    }

    /// The name of its result code.
    pub fn code(&self) -> &'static str {
        match self {
            Verdict::Pass => "PASS",
            Verdict::FlakyPass => "FLAKYPASS",
            Verdict::Fail => "FAIL",
            Verdict::ExpectedFailure => "XFAIL",
            Verdict::UnexpectedPass => "XPASS",
            Verdict::TimedOut => "TIMEOUT",
            Verdict::Skipped(_) => "UNSUPPORTED",
            Verdict::Excluded => "EXCLUDED",
            Verdict::Refused(_) => "REFUSED",
            Verdict::HarnessError(_) => "UNRESOLVED",
        }
    }
}
