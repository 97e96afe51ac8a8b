//! Invariants that a driver should keep, and the one form in which each reports what breaks them.

mod batch;
pub(crate) mod catalog;
mod cc1;
mod execution;
pub mod flags;
mod ftz;
mod lazy;
mod lto;
pub mod opencl;
mod order;
mod pipeline;
mod spelling;
pub mod triples;

use std::path::Path;
use std::sync::OnceLock;

use self::catalog::Catalog;
use crate::search::{CaseFailure, Cases, LawCase, Search};
use crate::shard::Shard;
use crate::waiver::{Finding, NewWaiver, Waivers};
use compare::RichText;
use runner::{DriverRunner, Failure};

const SHIPPED_WAIVERS_NAME: &str = "the shipped waivers";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Law {
    Flags,
    Lazy,
    Ftz,
    Triples,
    OpenCl,
    Order,
    Spelling,
    Cc1,
    Pipeline,
    Lto,
    Execution,
}

/// The driver that laws are checked on, and how.
pub struct LawContext<'a> {
    pub runner: &'a DriverRunner<'a>,
    pub waivers: &'a Waivers,
    pub level: CheckLevel,
    seed: u64,
    shard: Shard,
    /// Built by the first law that needs it.
    catalog: OnceLock<Result<Catalog, AbortReason>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckLevel {
    /// A part of the cases, for a run on every save.
    Quick,
    Full,
}

/// Why a law has no result. A reason for `Incomplete` completes "the driver ...".
#[derive(Clone)]
enum AbortReason {
    Skipped(String),
    Incomplete(String),
}

/// What checking one law found.
#[derive(Clone, Debug)]
pub struct LawOutcome {
    pub law: Law,
    pub verdict: LawVerdict,
}

#[derive(Clone, Debug)]
pub enum LawVerdict {
    Checked(LawReport),
    /// The law does not apply to this driver, for this reason.
    Skipped(String),
    /// The harness could not check it, for this reason.
    Incomplete(String),
}

#[derive(Clone, Debug, Default)]
pub struct LawReport {
    pub cases: usize,
    pub violations: Vec<Violation>,
    /// Those that a waiver covers, each with the waiver's reason.
    pub waived: Vec<(Violation, String)>,
    /// What was left out, and reason.
    pub notes: Vec<RichText>,
    pub class_counts: Vec<PairClassCount>,
    /// The location and the pattern of each waiver that covered nothing.
    pub stale_waivers: Vec<(String, String)>,
}

/// Pairs of flags of one class, which are counted, and listed only on request.
#[derive(Clone, Debug)]
pub struct PairClassCount {
    /// Completes "12 pairs ...".
    pub description: String,
    pub names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Violation {
    /// Violations with the same heading are reported together. Without one, a violation stands alone.
    pub heading: String,
    /// The function, flag or triple that it is about.
    pub subject_name: String,
    /// One sentence, which waivers match.
    pub text: RichText,
    /// A shell command that shows it.
    pub command: String,
}

impl Law {
    pub const ALL: [Self; 11] = [
        Self::Flags,
        Self::Lazy,
        Self::Ftz,
        Self::Triples,
        Self::OpenCl,
        Self::Order,
        Self::Spelling,
        Self::Cc1,
        Self::Pipeline,
        Self::Lto,
        Self::Execution,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Flags => "flags",
            Self::Lazy => "lazy",
            Self::Ftz => "ftz",
            Self::Triples => "triples",
            Self::OpenCl => "opencl",
            Self::Order => "order",
            Self::Spelling => "spelling",
            Self::Cc1 => "cc1",
            Self::Pipeline => "pipeline",
            Self::Lto => "lto",
            Self::Execution => "execution",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|law| law.name() == name)
    }

    pub fn statement(self) -> &'static str {
        match self {
            Self::Flags => "Of a flag and its opposite the last one wins, and repeating a flag changes nothing",
            Self::Lazy => "CUDA and ROCm are looked for only by a command that needs them",
            Self::Ftz => "Every way to ask for flushing denormals gives the same device code, and the same host code",
            Self::Triples => {
                "No triple crashes the driver, and a target has one normal form, plan and effective triple"
            }
            Self::OpenCl => "A call to an OpenCL builtin reaches the same symbol with the header and with the table",
            Self::Order => "Unrelated arguments commute, and a specific flag after an umbrella flag has its effect",
            Self::Spelling => {
                "Every way to write an option gives the same plan, and its text reaches the tool unchanged"
            }
            Self::Cc1 => "The frontend and the assembler accept every argument that the driver gives them",
            Self::Pipeline => "Split steps give each tool the arguments that one step gives it",
            Self::Lto => "An option that changes code generation reaches the LTO link or is recorded in the IR",
            Self::Execution => "The driver runs the jobs, and prints the warnings, that -### prints",
        }
    }

    /// The name that a waiver's `check` gives it.
    pub fn waiver_check(self) -> String {
        format!("laws/{}", self.name())
    }

    pub fn check(self, law_context: &LawContext) -> LawOutcome {
        let (driver, waivers, check) = (law_context.runner.driver, law_context.waivers, self.waiver_check());
        let verdict = |found| match found {
            Ok(report) => LawVerdict::Checked(report),
            Err(AbortReason::Skipped(reason)) => LawVerdict::Skipped(reason),
            Err(AbortReason::Incomplete(reason)) => LawVerdict::Incomplete(format!("{} {reason}", driver.name())),
        };
        let mut verdict = match self {
            Self::Flags => verdict(flags::check(law_context)),
            Self::Lazy => verdict(lazy::check(law_context)),
            Self::Ftz => verdict(ftz::check(law_context)),
            Self::Triples => verdict(triples::check(law_context)),
            Self::OpenCl if !law_context.shard.contains(0) => LawVerdict::Skipped("the first shard checks it".into()),
            Self::OpenCl => opencl::check(driver, law_context.level),
            Self::Order => verdict(order::check(law_context)),
            Self::Spelling => verdict(spelling::check(law_context)),
            Self::Cc1 => verdict(cc1::check(law_context)),
            Self::Pipeline => verdict(pipeline::check(law_context)),
            Self::Lto => verdict(lto::check(law_context)),
            Self::Execution => verdict(execution::check(law_context)),
        };
        if let LawVerdict::Checked(report) = &mut verdict {
            let release = driver.identity().release();
            report.apply_waivers(&check, release, waivers);
            // The reference refuses many of the commands on which clang goes wrong.
            let is_reportable = |location: &str| !(driver.is_reference() && location.starts_with(SHIPPED_WAIVERS_NAME));
            let stale = waivers
                .list_stale(&check, release)
                .filter(|waiver| waiver.check == check && is_reportable(&waiver.location));
            let stale = stale.filter(|_| law_context.level == CheckLevel::Full && law_context.shard == Shard::ALL);
            report.stale_waivers = stale.map(|waiver| (waiver.location.clone(), waiver.matches.clone())).collect();
        }
        LawOutcome { law: self, verdict }
    }
}

impl LawOutcome {
    /// Marks every violation as waived, and returns the waivers that cover them.
    pub fn accept_violations(&mut self) -> Vec<NewWaiver> {
        let LawVerdict::Checked(report) = &mut self.verdict else { return Vec::new() };
        let reason = "Accepted as the baseline";
        let patterns: Vec<_> = report.violations.iter().map(|violation| violation.text.to_string()).collect();
        report.waived.extend(report.violations.drain(..).map(|violation| (violation, reason.into())));
        let create_waiver = |pattern| NewWaiver {
            check: self.law.waiver_check(),
            patterns: vec![pattern],
            reason: reason.into(),
            ..NewWaiver::default()
        };
        patterns.into_iter().map(create_waiver).collect()
    }
}

impl<'a> LawContext<'a> {
    pub const DEFAULT_SEED: u64 = 1;

    pub fn new(runner: &'a DriverRunner<'a>, waivers: &'a Waivers, level: CheckLevel) -> Self {
        Self { runner, waivers, level, seed: Self::DEFAULT_SEED, shard: Shard::ALL, catalog: OnceLock::new() }
    }

    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    fn get_catalog(&self) -> Result<&Catalog, AbortReason> {
        self.catalog.get_or_init(|| Catalog::build(self)).as_ref().map_err(Clone::clone)
    }

    /// The items that belong to this run's shard.
    fn select_shard<T>(&self, items: Vec<T>) -> Vec<T> {
        items.into_iter().enumerate().filter(|(index, _)| self.shard.contains(*index)).map(|(_, item)| item).collect()
    }

    /// Tries this shard's part of the listed cases and of `random` more.
    fn search_cases<T: LawCase>(&self, law: Law, cases: Cases<T>, random: usize) -> Result<LawReport, AbortReason> {
        let numbers = self.select_shard((0..(cases.count_listed() + random) as u64).collect());
        self.search_numbered_cases(law, cases, &numbers)
    }

    fn search_numbered_cases<T: LawCase>(
        &self,
        law: Law,
        cases: Cases<T>,
        numbers: &[u64],
    ) -> Result<LawReport, AbortReason> {
        let mut search = Search::new(self.runner, cases, self.waivers, law.waiver_check());
        search.run(numbers)?;
        if search.counts.count_checked() < search.counts.refused.max(1) {
            return Err(AbortReason::Skipped("the driver refuses most of the cases".into()));
        }
        let refusals = format!(
            "Cases of {} that the driver does not model, and that prove nothing: {}.",
            law.name(),
            search.counts.refused
        );
        let notes = Vec::from_iter((search.counts.refused > 0).then(|| refusals.into()));
        let mut report = LawReport { cases: search.counts.count_checked(), notes, ..LawReport::default() };
        report.add_findings(&search);
        Ok(report)
    }
}

impl From<Failure> for AbortReason {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(_) => Self::Skipped(format!("the driver {failure}")),
            _ => Self::Incomplete(failure.to_string()),
        }
    }
}

/// For a command that a law needs before it has any case.
impl From<CaseFailure> for AbortReason {
    fn from(failure: CaseFailure) -> Self {
        match failure {
            CaseFailure::Refused(feature) => Failure::Refused(feature).into(),
            CaseFailure::Aborted(failure) => failure.into(),
            CaseFailure::Defect(defect) => Self::Incomplete(defect.signature),
        }
    }
}

impl LawReport {
    fn add_findings<T: LawCase>(&mut self, search: &Search<T>) {
        self.violations.extend(search.findings().map(|finding| Violation {
            heading: String::new(),
            subject_name: String::new(),
            text: finding.defect.text.clone(),
            command: finding.defect.command.clone(),
        }));
    }

    fn apply_waivers(&mut self, check: &str, release: Option<u32>, waivers: &Waivers) {
        for violation in std::mem::take(&mut self.violations) {
            let text = violation.text.to_string();
            match waivers.find_covering(&Finding { check, text: &text, command: &violation.command, release }) {
                Some(waiver) => self.waived.push((violation, waiver.reason.clone())),
                None => self.violations.push(violation),
            }
        }
    }
}

/// The violations that upstream clang is known to have.
pub fn load_shipped_waivers() -> Waivers {
    Waivers::parse(include_str!("waivers.toml"), Path::new(SHIPPED_WAIVERS_NAME)).expect("a test reads them")
}
