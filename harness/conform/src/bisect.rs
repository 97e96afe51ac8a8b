//! Finds each driver of a list that behaves unlike the one before it.
//!
//! Every driver is tried, and not one half after another, since a behavior can come and go.

use lit::Verdict;
use rayon::prelude::*;
use runner::{DriverError, DriverRunner, DriverUnderTest};
use sysroot::Store;

use crate::conformance::create_law_check;
use crate::diff::{BOTH_REJECT, Commands, Diff, DiffError, DiffOptions, DriverDescription, run_diff};
use crate::laws::{self, CheckLevel, Law, LawContext};
use crate::waiver::Waivers;

/// One step for each driver, in order.
pub struct Bisection(pub Vec<Step>);

pub struct Step {
    pub driver: DriverDescription,
    /// Such as `passes`, or why this driver has no result.
    pub result: Result<&'static str, String>,
    /// How it differs from the last driver before it that had a result.
    pub difference: Option<Difference>,
}

pub enum Difference {
    /// With the log of the one of the two that failed.
    Verdict(String),
    Plan(Box<Diff>),
}

/// Fails for the first driver that does not plan a trivial compile.
pub fn check_drivers(drivers: &[DriverUnderTest]) -> Result<(), DriverError> {
    drivers.par_iter().map(DriverUnderTest::check_health).collect::<Vec<_>>().into_iter().collect()
}

impl Bisection {
    /// `run_check` gives a verdict and its log, for a test or a law.
    pub fn by_verdict(
        drivers: &[DriverUnderTest],
        mut run_check: impl FnMut(&DriverUnderTest) -> (Verdict, String),
    ) -> Self {
        let mut previous = None;
        let create_step = |driver| {
            let (verdict, log) = run_check(driver);
            let passes = match verdict {
                Verdict::Pass | Verdict::FlakyPass | Verdict::UnexpectedPass => Ok(true),
                Verdict::Fail | Verdict::TimedOut | Verdict::ExpectedFailure => Ok(false),
                Verdict::Skipped(reason) | Verdict::HarnessError(reason) => Err(reason),
                Verdict::Refused(what) => Err(format!("it does not model {what}")),
                _ => Err("the test did not run".into()),
            };
            let difference = passes.as_ref().ok().and_then(|&passes| {
                let (_, previous_log) =
                    previous.replace((passes, log.clone())).filter(|(passed, _)| *passed != passes)?;
                Some(Difference::Verdict(if passes { previous_log } else { log }))
            });
            Step {
                driver: DriverDescription::of(driver),
                result: passes.map(|passes| if passes { "passes" } else { "fails" }),
                difference,
            }
        };
        Self(drivers.iter().map(create_step).collect())
    }

    pub fn by_law(drivers: &[DriverUnderTest], law: Law, waivers: &Waivers, sysroots: &Store) -> Self {
        Self::by_verdict(drivers, |driver| {
            let runner = &DriverRunner::new(driver, sysroots);
            let outcome = law.check(&LawContext::new(runner, waivers, CheckLevel::Full));
            let check = create_law_check(law, outcome.verdict.clone(), driver.name());
            match outcome.verdict {
                laws::LawVerdict::Incomplete(reason) => (Verdict::HarnessError(reason), String::new()),
                laws::LawVerdict::Skipped(reason) => (Verdict::Skipped(reason), String::new()),
                laws::LawVerdict::Checked(report) if report.violations.is_empty() => (Verdict::Pass, String::new()),
                laws::LawVerdict::Checked(_) => (Verdict::Fail, check.detail),
            }
        })
    }

    /// Waived changes are passed over, so that one change among many can be followed.
    pub fn by_plan(
        drivers: &[DriverUnderTest],
        commands: &Commands,
        options: &DiffOptions,
        waivers: &Waivers,
    ) -> Result<Self, DiffError> {
        let mut steps =
            vec![Step { driver: DriverDescription::of(&drivers[0]), result: Ok("is the baseline"), difference: None }];
        let mut previous = &drivers[0];
        for driver in &drivers[1..] {
            let diff = run_diff([previous, driver], commands, options, waivers, &|| {})?;
            let result = match diff.not_compared.first() {
                _ if diff.has_findings() => Ok("has another plan"),
                Some(entry) => Err(entry.reason.clone()),
                None if diff.same_count == 0 => Err("there is no command to compare".into()),
                None => Ok("has the same plan"),
            };
            // A release that rejects the command is still what the first to accept it is compared with.
            if !result.as_ref().is_err_and(|reason| !reason.starts_with(BOTH_REJECT)) {
                previous = driver;
            }
            let difference = diff.has_findings().then(|| Difference::Plan(Box::new(diff)));
            steps.push(Step { driver: DriverDescription::of(driver), result, difference });
        }
        Ok(Self(steps))
    }
}
