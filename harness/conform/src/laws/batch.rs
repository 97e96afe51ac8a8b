//! Checks a relation between commands for many options at once, and bisects the batches that do not pass.

use std::fmt::Debug;

use compare::{NormalizedPlan, RichText};
use proptest::strategy::{Just, Strategy};
use rayon::prelude::*;
use runner::{DriverRunner, Failure, add_dry_run_flag};

use super::catalog::{Effect, Sample};
use super::flags::Context;
use super::{AbortReason, Law, LawContext, LawReport};
use crate::search::{
    CaseFailure, CaseResult, Cases, Defect, DefectKind, LawCase, Search, TestScript, list_without_each,
};

/// What a law requires of a command with any options. [`CaseFailure::Refused`] means that there is no verdict.
pub trait Relation: Clone + Debug + Send + Sync + 'static {
    fn check(&self, runner: &DriverRunner, command: &TestCommand) -> CaseResult;
}

/// A context with the options under test.
#[derive(Clone, Debug)]
pub struct TestCommand {
    pub context: Context,
    pub options: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Batch<R> {
    relation: R,
    command: TestCommand,
}

/// What the batches showed. Each option of a batch is one case.
struct BatchResults<R> {
    passed_count: usize,
    inconclusive_count: usize,
    failing: Vec<Batch<R>>,
}

impl TestCommand {
    /// The context's arguments, then `before`, the options and `after`.
    pub fn build_args(&self, before: &str, after: &str) -> Vec<String> {
        let options = [before].into_iter().chain(self.options.iter().map(String::as_str)).chain([after]);
        self.context.build_args(options.filter(|option| !option.is_empty()))
    }

    pub fn without_options(&self) -> Self {
        Self { context: self.context, options: Vec::new() }
    }

    pub fn format_options(&self) -> String {
        self.options.join(" ")
    }

    /// Such as " with `-O2`", or nothing if there is no option.
    pub fn describe_options(&self) -> RichText {
        if self.options.is_empty() { RichText::default() } else { RichText::from(" with ").code(self.format_options()) }
    }
}

impl<R: Relation> Batch<R> {
    pub fn new(relation: R, context: Context, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { relation, command: TestCommand { context, options: options.into_iter().map(Into::into).collect() } }
    }

    pub fn without_options(relation: R, context: Context) -> Self {
        Self { relation, command: TestCommand { context, options: Vec::new() } }
    }

    /// Batches of at most `size` samples of one context. A sample that can hide another's effect is alone.
    pub fn group<'a>(relation: &R, samples: impl IntoIterator<Item = &'a Sample>, size: usize) -> Vec<Self> {
        let (shared, alone): (Vec<_>, Vec<_>) =
            samples.into_iter().partition(|sample| matches!(sample.effect, Effect::None | Effect::ChangesArguments));
        let mut batches: Vec<_> =
            alone.iter().map(|sample| Self::new(relation.clone(), sample.context, [&sample.option])).collect();
        for samples in shared.chunk_by(|first, second| first.context == second.context) {
            // Options that are adjacent in the sorted list are related and override each other.
            let count = samples.len().div_ceil(size);
            let list_options = |start| samples.iter().skip(start).step_by(count).map(|sample| &sample.option);
            batches
                .extend((0..count).map(|start| Self::new(relation.clone(), samples[0].context, list_options(start))));
        }
        batches
    }

    fn with_options(&self, options: &[String]) -> Self {
        Self::new(self.relation.clone(), self.command.context, options)
    }

    fn bisect(&self, runner: &DriverRunner) -> Result<BatchResults<R>, Failure> {
        let (options, mut results) = (&self.command.options, BatchResults::new());
        match self.check(runner) {
            Ok(()) => results.passed_count = options.len().max(1),
            Err(CaseFailure::Aborted(failure)) => return Err(failure),
            Err(_) if options.len() > 1 => {
                let halves = options.chunks(options.len().div_ceil(2));
                for half in halves {
                    results = results.merge(self.with_options(half).bisect(runner)?);
                }
            }
            Err(CaseFailure::Refused(_)) => results.inconclusive_count = 1,
            Err(CaseFailure::Defect(_)) => results.failing.push(self.clone()),
        }
        Ok(results)
    }
}

impl<R: Relation> LawCase for Batch<R> {
    fn check(&self, runner: &DriverRunner) -> CaseResult {
        self.relation.check(runner, &self.command)
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        let fewer = list_without_each(&self.command.options).map(|options| self.with_options(&options));
        let simplest = Self::new(self.relation.clone(), Context::C, &self.command.options);
        fewer.chain((self.command.context != Context::C).then_some(simplest)).collect()
    }

    fn subsumes(&self, other: &Self) -> bool {
        self.command.options.iter().all(|option| other.command.options.contains(option))
    }
}

impl<R> BatchResults<R> {
    fn new() -> Self {
        Self { passed_count: 0, inconclusive_count: 0, failing: Vec::new() }
    }

    fn merge(mut self, other: Self) -> Self {
        self.passed_count += other.passed_count;
        self.inconclusive_count += other.inconclusive_count;
        self.failing.extend(other.failing);
        self
    }
}

impl LawContext<'_> {
    /// Checks every batch, and reports one shrunk violation for each signature.
    pub(super) fn check_batches<R: Relation>(&self, law: Law, batches: &[Batch<R>]) -> Result<LawReport, AbortReason> {
        let results = batches.par_iter().map(|batch| batch.bisect(self.runner));
        let BatchResults { passed_count, inconclusive_count, failing } =
            results.try_reduce(BatchResults::new, |first, second| Ok(first.merge(second)))?;
        let mut report = LawReport { cases: passed_count + failing.len(), ..LawReport::default() };
        if let Some(first) = failing.first() {
            let cases = Cases::new(failing.clone(), Just(first.clone()).sboxed(), self.seed);
            let mut search = Search::new(self.runner, cases, self.waivers, law.waiver_check());
            search.run_listed_and_random(0)?;
            report.add_findings(&search);
        }
        if report.violations.is_empty() && passed_count <= inconclusive_count {
            return Err(AbortReason::Skipped("the driver rejects or refuses most of the cases".into()));
        }
        let note = format!("Cases of {} that the driver rejects or refuses: {inconclusive_count}.", law.name());
        report.notes.extend((inconclusive_count > 0).then(|| note.into()));
        Ok(report)
    }
}

/// The plan, which may have errors.
pub fn plan_command(runner: &DriverRunner, args: &[String]) -> Result<NormalizedPlan, CaseFailure> {
    runner.plan_normalized(args).map_err(|failure| CaseFailure::from_plan(failure, runner, args))
}

/// The plan, or no verdict if the driver rejects the command.
pub fn plan_accepted(runner: &DriverRunner, args: &[String]) -> Result<NormalizedPlan, CaseFailure> {
    let plan = plan_command(runner, args)?;
    match plan.get_first_error() {
        None if !plan.jobs.is_empty() => Ok(plan),
        error => Err(CaseFailure::Refused(error.unwrap_or("a command without jobs").into())),
    }
}

/// Such as "adds `-a` and loses `-b`". `None` if the jobs have the same arguments, in any order.
pub fn describe_difference(actual: &NormalizedPlan, expected: &NormalizedPlan) -> Option<RichText> {
    let (added, lost) = (actual.list_extra_args(expected), expected.list_extra_args(actual));
    (!added.is_empty() || !lost.is_empty()).then(|| RichText::from_difference(&added, &lost))
}

/// A shell command that prints the plan of each command.
pub fn format_plan_commands(runner: &DriverRunner, commands: &[&[String]]) -> String {
    Vec::from_iter(commands.iter().map(|args| runner.format_command(&add_dry_run_flag(args)))).join("; ")
}

/// Violations with the same `signature` are reported once.
pub fn create_violation(signature: String, text: RichText, command: String) -> CaseFailure {
    Defect { kind: DefectKind::Law, signature, text, command, script: TestScript::default() }.into()
}

/// A working directory in which the confined driver can write.
pub fn create_work_directory(runner: &DriverRunner) -> Result<tempfile::TempDir, CaseFailure> {
    tempfile::tempdir_in(runner.driver.temp_dir()).map_err(convert_io_error)
}

pub fn convert_io_error(error: std::io::Error) -> CaseFailure {
    CaseFailure::Aborted(Failure::NotStarted(error.to_string()))
}
