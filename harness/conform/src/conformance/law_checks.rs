//! The laws of a conformance run.

use compare::RichText;
use plan::shell;
use runner::DriverRunner;

use super::run::PartContext;
use super::{Check, CheckFinding, CheckStatus, Part};
use crate::laws::{CheckLevel, Law, LawContext, LawVerdict, Violation};

const MAX_LOGGED_VIOLATIONS: usize = 5;

impl PartContext<'_> {
    pub fn check_laws(&mut self) {
        let runner = &DriverRunner::new(self.driver, self.run.scratch.sysroots());
        let waivers = self.run.waivers;
        let law_context = LawContext::new(runner, waivers, CheckLevel::Quick);
        // Laws generate their commands, and most include links.
        let link = ["/dev/null".to_owned()];
        for law in Law::ALL {
            if self.select_check(Part::Laws, &format_check_name(law), &[&link]) {
                self.checks.push(create_law_check(law, law.check(&law_context).verdict, self.driver.name()));
                (self.run.report_progress)(0, 1);
            }
        }
    }
}

/// A topic, then the name within it, as for the other checks.
fn format_check_name(law: Law) -> String {
    format!("{}/law", law.name())
}

pub fn create_law_check(law: Law, verdict: LawVerdict, driver_name: &str) -> Check {
    let create = |status, detail: String| Check::new(Part::Laws, format_check_name(law), status, detail);
    let rerun_command = shell::join(["drivecheck", "laws", law.name(), "--quick", "--driver", driver_name]);
    let cause = RichText::from("the law ").code(law.name());
    match verdict {
        LawVerdict::Skipped(reason) => create(CheckStatus::Skipped, reason),
        LawVerdict::Incomplete(reason) => {
            let text = cause.clone().text(" cannot be checked");
            Check {
                findings: vec![CheckFinding::new(text, cause, rerun_command)],
                ..create(CheckStatus::Failed, reason)
            }
        }
        LawVerdict::Checked(report) if !report.violations.is_empty() => {
            let first =
                report.violations.iter().take(MAX_LOGGED_VIOLATIONS).map(|violation| format!("{}\n", violation.text));
            let log = format!("{}To see all {}: {rerun_command}", first.collect::<String>(), report.violations.len());
            let create_finding = |Violation { text, command, .. }| CheckFinding {
                waiver_check: law.waiver_check(),
                ..CheckFinding::new(text, cause.clone(), command)
            };
            Check {
                findings: report.violations.into_iter().map(create_finding).collect(),
                ..create(CheckStatus::Failed, log)
            }
        }
        LawVerdict::Checked(report) if report.waived.is_empty() => create(CheckStatus::Passed, String::new()),
        LawVerdict::Checked(report) => create(
            CheckStatus::ExpectedFailure,
            format!("{} waived; to see them: {rerun_command} -v", report.waived.len()),
        ),
    }
}
