//! The status of a run. Every command's exit status comes from here, so that none is clean without evidence.

use crate::document::format_number;
use crate::{Document, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunStatus {
    Clean,
    Findings,
    /// The job could not be done.
    Incomplete,
}

/// What a run checked. The default is nothing, which is never clean.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Evidence {
    /// The checks that reached a verdict.
    pub checked: usize,
    /// The checks that were skipped or refused.
    pub skipped: usize,
    /// Why most of those were skipped, for the summary.
    pub skip_reason: Option<String>,
}

impl Evidence {
    pub fn new(checked: usize, skipped: usize) -> Self {
        Self { checked, skipped, skip_reason: None }
    }

    /// Whether something was checked, and no more was skipped than checked.
    pub fn is_sufficient(&self) -> bool {
        self.checked > 0 && self.checked >= self.skipped
    }
}

impl Document {
    pub fn get_status(&self) -> RunStatus {
        match self.get_severity() {
            Severity::Severe | Severity::Changed | Severity::Minor => RunStatus::Findings,
            Severity::Incomplete => RunStatus::Incomplete,
            Severity::Skipped | Severity::Good => RunStatus::Clean,
        }
    }

    pub(crate) fn get_severity(&self) -> Severity {
        if self.evidence.is_sufficient() { self.severity } else { self.severity.min(Severity::Incomplete) }
    }

    /// The command's summary, with the reason if only the lack of evidence keeps the run from being clean.
    pub(crate) fn format_summary(&self) -> String {
        if self.get_severity() == self.severity {
            return self.summary.clone();
        }
        let Evidence { checked, skipped, skip_reason } = &self.evidence;
        let reason =
            skip_reason.as_ref().map(|reason| format!(": {}", reason.trim_end_matches('.'))).unwrap_or_default();
        let extent = match checked {
            0 => "nothing was checked".to_owned(),
            _ => format!(
                "{} of {} checks were skipped or refused",
                format_number(*skipped),
                format_number(checked + skipped)
            ),
        };
        format!("{} The run is incomplete, since {extent}{reason}.", self.summary)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_clean_only_with_evidence() {
        let check = |severity, checked, skipped, expected| {
            let document = Document { severity, evidence: Evidence::new(checked, skipped), ..Document::default() };
            assert_eq!(document.get_status(), expected);
            assert_eq!(document.format_summary().contains("incomplete"), expected == RunStatus::Incomplete);
        };
        check(Severity::Good, 0, 0, RunStatus::Incomplete);
        check(Severity::Good, 10, 11, RunStatus::Incomplete);
        check(Severity::Good, 10, 10, RunStatus::Clean);
        check(Severity::Minor, 0, 10, RunStatus::Findings);
    }
}
