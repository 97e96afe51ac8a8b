//! Runs random cases until a budget is used up, and saves the findings as it goes.

mod against;
pub mod commands;
mod merge;
mod record;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use fs::FileError;
use runner::{DriverError, DriverRunner, DriverUnderTest, Failure};

use self::against::check_agreement;
use self::commands::{CommandCase, CommandOptions};
pub use self::merge::merge_records;
pub use self::record::{Record, SavedFinding};
use crate::laws::{flags, triples};
use crate::search::{CaseFailure, CaseResult, Cases, DefectKind, Finding, LawCase, Search};
use crate::shard::Shard;
use crate::stored::FORMAT_VERSION;
use crate::waiver::Waivers;

/// Batches grow until one takes this long. The time budget is checked, and findings are saved, between batches.
const BATCH_TIME: Duration = Duration::from_millis(400);

#[derive(Clone, Debug)]
pub enum Target {
    Triples,
    Flags,
    Commands(CommandOptions),
}

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    /// Of all the shards together.
    Cases(u64),
    Time(Duration),
}

pub struct Campaign<'a> {
    pub target: Target,
    pub runner: &'a DriverRunner<'a>,
    /// The same driver, in a new process for each command.
    pub cold_runner: &'a DriverRunner<'a>,
    /// The drivers whose plans it must have.
    pub oracles: &'a [DriverRunner<'a>],
    /// The drivers on which findings are only replayed.
    pub replay_runners: &'a [DriverRunner<'a>],
    pub waivers: &'a Waivers,
    pub budget: Budget,
    pub seed: u64,
    pub shard: Shard,
    pub output_directory: &'a Path,
}

#[derive(Debug, thiserror::Error)]
pub enum FuzzError {
    #[error("a driver {0}")]
    Aborted(Failure),
    #[error("--toolchain matches none of: {}", commands::TOOLCHAINS.iter().map(|toolchain| toolchain.name).collect::<Vec<_>>().join(", "))]
    NoToolchain,
    #[error(transparent)]
    Driver(#[from] DriverError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Checks a case on one driver, against the given oracles.
trait CaseCheck<T>: Fn(&T, &DriverRunner, &[DriverRunner]) -> CaseResult + Sync {}
impl<T, F: Fn(&T, &DriverRunner, &[DriverRunner]) -> CaseResult + Sync> CaseCheck<T> for F {}

impl Target {
    fn name(&self) -> &'static str {
        match self {
            Self::Triples => "triples",
            Self::Flags => "flags",
            Self::Commands(_) => "commands",
        }
    }
}

impl Campaign<'_> {
    /// `report_progress` gets the size of each finished batch. After an interruption, the record has the findings so far.
    pub fn run(&self, report_progress: impl Fn(usize)) -> Result<Record, FuzzError> {
        std::iter::once(self.runner).chain(self.oracles).try_for_each(|runner| runner.driver.check_health())?;
        match &self.target {
            Target::Triples => {
                let cases = Cases::new(triples::list_pairwise_cases(), triples::Case::generate(4), self.seed);
                self.run_cases(cases.interleave(), create_law_check(triples::Case::args), report_progress)
            }
            Target::Flags => {
                let cases = Cases::new(Vec::new(), flags::FlagCase::generate_for_any_target(), self.seed);
                self.run_cases(cases, create_law_check(flags::FlagCase::args), report_progress)
            }
            Target::Commands(options) if options.select_toolchains().is_empty() => Err(FuzzError::NoToolchain),
            Target::Commands(options) => self.run_cases(
                options.create_cases(self.runner, self.seed),
                CommandCase::check_against,
                report_progress,
            ),
        }
    }

    fn run_cases<T: LawCase>(
        &self,
        cases: Cases<T>,
        check_case: impl CaseCheck<T>,
        report_progress: impl Fn(usize),
    ) -> Result<Record, FuzzError> {
        let check_on_driver = |case: &T| check_case(case, self.runner, self.oracles);
        let waiver_check = format!("fuzz/{}", self.target.name());
        let mut search = Search::new(self.runner, cases, self.waivers, waiver_check).with_check(&check_on_driver);
        let mut record = self.create_record();
        record.write(self.output_directory)?;
        let (case_count, time_limit) = match self.budget {
            Budget::Cases(case_count) => (case_count, Duration::MAX),
            Budget::Time(time_limit) => (u64::MAX, time_limit),
        };
        let mut case_numbers = self.shard.list_indices(case_count);
        let (start, mut batch_size, mut replays, mut saved_tests) =
            (Instant::now(), 16, HashMap::new(), HashSet::new());
        loop {
            let (batch, batch_start): (Vec<_>, _) = (case_numbers.by_ref().take(batch_size).collect(), Instant::now());
            if batch.is_empty() || start.elapsed() >= time_limit {
                return Ok(record);
            }
            let result = search.run(&batch);
            batch_size *= if batch_start.elapsed() < BATCH_TIME { 2 } else { 1 };
            report_progress(batch.len());
            (record.checked_count, record.refused_count) = (search.counts.count_checked(), search.counts.refused);
            (record.toolchains, record.refusals) = (search.counts_by_category.clone(), search.refusal_counts.clone());
            record.findings.clear();
            for finding in search.findings() {
                let replays =
                    replays.entry(finding.first_case_number).or_insert_with(|| self.replay(finding, &check_case));
                let saved = create_saved_finding(&record, finding, replays);
                if saved_tests.insert((finding.first_case_number, finding.other_reproducers.len())) {
                    let others = finding.other_reproducers.iter().map(|(_, defect)| &defect.script);
                    let script = others.fold(finding.defect.script.clone(), |script, other| script.append(other));
                    record.write_test(&saved, &script, self.output_directory)?;
                }
                record.findings.push(saved);
            }
            record.write(self.output_directory)?;
            match result {
                Ok(()) => {}
                Err(Failure::Interrupted) => return Ok(record),
                Err(failure) => return Err(FuzzError::Aborted(failure)),
            }
        }
    }

    fn create_record(&self) -> Record {
        let oracle_options = self.oracles.iter().map(|oracle| format!("--against={}", oracle.driver.name()));
        let generator_options =
            if let Target::Commands(options) = &self.target { options.to_args() } else { Vec::new() };
        Record {
            version: FORMAT_VERSION,
            target: self.target.name().into(),
            driver: self.runner.driver.name().into(),
            banner: self.runner.driver.identity().banner.clone(),
            options: oracle_options.chain(generator_options).collect(),
            seed: self.seed,
            shard: self.shard.to_string(),
            ..Record::default()
        }
    }

    /// A sentence for each other driver, and for a new process of this one.
    fn replay<T: LawCase>(&self, finding: &Finding<T>, check_case: &impl CaseCheck<T>) -> Vec<String> {
        if finding.waiver.is_some() {
            return Vec::new();
        }
        let kind = finding.defect.kind;
        let (oracles, oracles_to_replay) =
            if kind == DefectKind::Disagreement { (self.oracles, &[][..]) } else { (&[][..], self.oracles) };
        let replay_on = |runner: &DriverRunner, location: String| match check_case(&finding.case, runner, oracles) {
            Err(CaseFailure::Defect(defect)) if defect.kind == kind => Some(format!("It also shows {location}.")),
            Err(CaseFailure::Defect(defect)) => Some(format!("It is a {} {location}.", defect.kind.name())),
            Ok(()) => Some(format!("It does not show {location}.")),
            Err(CaseFailure::Refused(_)) => Some(format!("It is not modeled {location}.")),
            Err(CaseFailure::Aborted(_)) => None,
        };
        let others = oracles_to_replay.iter().chain(self.replay_runners);
        let others = others.filter_map(|runner| replay_on(runner, format!("on {}", describe_driver(runner.driver))));
        replay_on(self.cold_runner, "in a fresh process".into()).into_iter().chain(others).collect()
    }
}

/// The law's own check, then the comparison with each oracle.
fn create_law_check<T: LawCase>(get_args: fn(&T) -> Vec<String>) -> impl CaseCheck<T> {
    move |case: &T, runner: &DriverRunner, oracles: &[DriverRunner]| {
        case.check(runner)?;
        oracles.iter().try_for_each(|oracle| check_agreement(runner, oracle, &get_args(case)))
    }
}

fn create_saved_finding<T>(record: &Record, finding: &Finding<T>, replays: &[String]) -> SavedFinding {
    let defect = &finding.defect;
    let signature = if defect.has_location() { defect.signature.clone() } else { defect.text.to_string() };
    SavedFinding {
        kind: defect.kind,
        other_commands: finding.other_reproducers.iter().map(|(_, defect)| defect.command.clone()).collect(),
        text: defect.text.to_string(),
        command: defect.command.clone(),
        count: finding.count,
        replays: replays.to_vec(),
        waiver: finding.waiver.clone(),
        file: finding.waiver.is_none().then(|| record.get_test_name(defect.kind, &signature)),
        signature,
    }
}

fn describe_driver(driver: &DriverUnderTest) -> String {
    let version = driver.identity().version.as_ref().map(|version| format!(" ({version})"));
    format!("{}{}", driver.name(), version.unwrap_or_default())
}
