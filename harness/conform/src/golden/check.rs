//! Compares a driver's plans with the goldens of a suite.

use fs::FileError;
use lit::Scratch;
use rayon::prelude::*;
use runner::DriverUnderTest;

use super::commands::Command;
use super::comparison::{Comparison, State};
use super::file::Golden;
use super::record::Recorder;
use super::suite::Suite;
use super::upstream::apply_difference;
use crate::build_settings::BuildSettings;

pub struct Checker<'a> {
    pub(super) suite: &'a Suite,
    pub(super) driver: &'a DriverUnderTest,
    pub(super) recorder: Recorder<'a>,
    /// The reference as upstream's default build, then with the driver's settings.
    references: Option<[Recorder<'a>; 2]>,
}

impl<'a> Checker<'a> {
    pub fn new(
        suite: &'a Suite,
        driver: &'a DriverUnderTest,
        settings: Option<&'a BuildSettings>,
        scratch: &'a Scratch,
    ) -> Self {
        let create_recorder = |driver| Recorder::new(driver, scratch, &suite.root);
        let references =
            settings.map(|settings| [&settings.default_reference, &settings.configured_reference].map(create_recorder));
        Self { suite, driver, recorder: create_recorder(driver), references }
    }

    /// Every argument counts, so blessing a driver that passes changes no file.
    pub fn check_all(&self, report_progress: impl Fn() + Sync) -> Result<Comparison, FileError> {
        self.check_each(report_progress).map(Comparison::new)
    }

    pub(crate) fn check_each(&self, report_progress: impl Fn() + Sync) -> Result<Vec<(String, State)>, FileError> {
        let check = |name: &String| Ok((name.clone(), self.check_golden(name).inspect(|_| report_progress())?));
        self.suite.selected.par_iter().map(check).collect()
    }

    pub fn check_golden(&self, name: &str) -> Result<State, FileError> {
        let (release, command) = (self.driver.identity().release(), self.suite.commands.get(name));
        if let Some(command) = command.filter(|command| command.is_per_release && !self.has_release_of(command)) {
            return Ok(State::Skipped(format!("It is recorded for clang {}.", command.releases)));
        }
        let expected = match self.suite.read_golden(name, release) {
            Ok(expected) => expected,
            Err(error) => return Ok(State::Unreadable(error)),
        };
        let Some(command) = command else { return Ok(State::between(expected, None)) };
        Ok(match (expected, self.recorder.record(command)?) {
            (_, Err(failure)) => State::Failed(failure),
            (Some(expected), Ok(actual)) if expected != actual => {
                State::between(Some(self.apply_settings(command, expected, &actual)?), Some(actual))
            }
            (expected, Ok(actual)) => State::between(expected, Some(actual)),
        })
    }

    pub(super) fn has_release_of(&self, command: &Command) -> bool {
        let release = self.driver.identity().release();
        command.releases.covers(release) && (release.is_some() || !command.is_per_release)
    }

    /// What upstream's `golden` becomes in a build with the driver's settings.
    pub(super) fn apply_settings(
        &self,
        command: &Command,
        golden: Golden,
        actual: &Golden,
    ) -> Result<Golden, FileError> {
        let plans = self.plan_both_builds(command)?;
        Ok(plans
            .map(|[default, configured]| apply_difference(&default, &configured, &golden, Some(actual)))
            .unwrap_or(golden))
    }

    /// What the driver's `golden` would be in upstream's default build.
    pub(super) fn revert_settings(&self, command: &Command, golden: Golden) -> Result<Golden, FileError> {
        let plans = self.plan_both_builds(command)?;
        Ok(plans.map(|[default, configured]| apply_difference(&configured, &default, &golden, None)).unwrap_or(golden))
    }

    /// `None` if the settings do not affect `command`, or the reference refuses it.
    fn plan_both_builds(&self, command: &Command) -> Result<Option<[Golden; 2]>, FileError> {
        let Some([default, configured]) = self.references.as_ref().filter(|_| command.is_upstream) else {
            return Ok(None);
        };
        let plans = default.record(command)?.ok().zip(configured.record(command)?.ok());
        Ok(plans.filter(|(default, configured)| default != configured).map(Into::into))
    }
}
