//! The goldens of a conformance run.

use compare::RichText;
use fs::FileError;
use plan::shell;
use rayon::prelude::*;
use runner::Failure;

use super::run::PartContext;
use super::{Check, CheckFinding, CheckStatus, Part};
use crate::golden::{Checker, Golden, State, Suite};

impl PartContext<'_> {
    pub fn check_goldens(&mut self, suite: Suite) -> Result<(), FileError> {
        let get_args = |name: &str| suite.get_command(name).map_or(&[][..], |command| &command.args);
        let is_selected = |name: &&String| self.select_check(Part::Goldens, name, &[get_args(name)]);
        let names: Vec<_> = suite.names().iter().filter(is_selected).collect();
        let (checker, run) = (Checker::new(&suite, self.driver, self.settings, self.run.scratch), self.run);
        let check_golden = |name: &String| {
            let state = checker.check_golden(name)?;
            (run.report_progress)(0, 1);
            Ok(create_check(name, &state, &shell::join(get_args(name))))
        };
        self.checks.extend(names.into_par_iter().map(check_golden).collect::<Result<Vec<_>, FileError>>()?);
        Ok(())
    }
}

fn create_check(name: &str, state: &State, command: &str) -> Check {
    let create_finding = |text: RichText| vec![CheckFinding::new(text.clone(), text, command.into())];
    let (status, findings) = match state {
        State::Same => (CheckStatus::Passed, Vec::new()),
        State::Skipped(_) => (CheckStatus::Skipped, Vec::new()),
        State::Unreadable(_) | State::Failed(Failure::NotStarted(_) | Failure::Interrupted) => {
            (CheckStatus::Unresolved, Vec::new())
        }
        State::Failed(Failure::Refused(_)) => (CheckStatus::Refused, Vec::new()),
        State::Failed(failure) => (CheckStatus::Failed, create_finding(format!("the driver {failure}").into())),
        State::New(_) => (CheckStatus::Failed, create_finding("a command has no golden".into())),
        State::Orphan(_) => (CheckStatus::Failed, create_finding("a golden has no command".into())),
        State::Changed(goldens) => (CheckStatus::Failed, list_changes(goldens, command)),
    };
    Check { findings, ..Check::new(Part::Goldens, name, status, state.format_detail().trim_end()) }
}

fn list_changes([expected, actual]: &[Golden; 2], command: &str) -> Vec<CheckFinding> {
    let changes = compare::compare(&expected.plan, &actual.plan);
    let create_finding = |(change, causes): (&compare::Change, compare::CauseChoices)| CheckFinding {
        cause_in_context: causes.in_context.map(|cause| cause.title),
        ..CheckFinding::new(change.to_message(), causes.alone.title, command.into())
    };
    let mut findings: Vec<_> =
        changes.keys().zip(compare::assign_causes(&changes, Some(&expected.plan))).map(create_finding).collect();
    if findings.is_empty() {
        let text = RichText::from("the plan has the same meaning, but not the same text");
        findings.push(CheckFinding::new(text.clone(), text, command.into()));
    }
    findings
}
