//! Selects the checks of a suite and runs them on a driver.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fs::FileError;
use lit::{Scratch, Test};
use options::Opt;
use plan::shell;
use regex::Regex;
use runner::{DriverError, DriverUnderTest};

use super::{Check, CheckStatus, DriverResults, Part, UNSUPPORTED_CHECK, causes};
use crate::build_settings::BuildSettings;
use crate::golden;
use crate::shard::Shard;
use crate::waiver::{Finding, Waivers};

/// What an `unsupported` waiver matches to exclude links. `zig cc`, for one, really links under `-###`.
const LINK_SENTENCE: &str = "a command that links";

/// The tests and goldens of the built-in suite, or of a user's.
pub struct SuiteFiles {
    pub tests: Vec<Test>,
    pub golden_directory: Option<PathBuf>,
    /// The built-in suite describes upstream's default build, so a driver's own settings are accounted for.
    pub is_built_in: bool,
}

pub struct Selection {
    /// Empty for the suite's default parts.
    pub parts: Vec<Part>,
    pub filter: Option<Regex>,
    pub shard: Shard,
}

pub struct ConformanceRun<'a> {
    pub suite: &'a SuiteFiles,
    pub selection: &'a Selection,
    pub waivers: &'a Waivers,
    pub scratch: &'a Scratch,
    /// For one test.
    pub timeout: Duration,
    /// Gets the number of checks that were added to the run, then the number that have finished.
    pub report_progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// What the parts of one driver's run share.
pub(super) struct PartContext<'a> {
    pub run: &'a ConformanceRun<'a>,
    pub driver: &'a DriverUnderTest,
    pub settings: Option<&'a BuildSettings>,
    pub checks: Vec<Check>,
    /// How many checks have matched the filter, which numbers them for the shards.
    matched_count: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum ConformanceError {
    #[error("{} has neither a `corpus` nor a `golden` directory; `drivecheck init` creates a suite", .0.display())]
    NoSuite(PathBuf),
    #[error("{0}")]
    Discovery(String),
    #[error(transparent)]
    Driver(#[from] DriverError),
    #[error(transparent)]
    File(#[from] FileError),
}

impl SuiteFiles {
    /// A directory as `init` creates it.
    pub fn open(directory: &Path) -> Result<Self, ConformanceError> {
        let [corpus, golden_directory] =
            ["corpus", golden::DIRECTORY_NAME].map(|name| Some(directory.join(name)).filter(|path| path.is_dir()));
        if corpus.is_none() && golden_directory.is_none() {
            return Err(ConformanceError::NoSuite(directory.to_owned()));
        }
        let tests = corpus.map(|corpus| lit::discover(&[corpus], &Default::default())).transpose();
        let tests = tests.map_err(|error| ConformanceError::Discovery(error.to_string()))?.unwrap_or_default();
        Ok(Self { tests, golden_directory, is_built_in: false })
    }
}

impl Selection {
    pub fn matches_filter(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter.is_match(name))
    }

    /// The laws belong to the built-in suite, so another suite includes them only on request.
    pub fn includes(&self, part: Part, is_built_in: bool) -> bool {
        self.parts.contains(&part) || (self.parts.is_empty() && (part != Part::Laws || is_built_in))
    }
}

impl ConformanceRun<'_> {
    pub fn check_driver(&self, driver: &DriverUnderTest) -> Result<DriverResults, ConformanceError> {
        let start = Instant::now();
        driver.check_health()?;
        let includes = |part| self.selection.includes(part, self.suite.is_built_in);
        let golden_directory = self.suite.golden_directory.as_ref().filter(|_| includes(Part::Goldens));
        let goldens = golden_directory.map(|directory| golden::Suite::open(directory)).transpose()?;
        let is_upstream = self.suite.is_built_in || goldens.as_ref().is_some_and(golden::Suite::has_upstream_plans);
        let settings = is_upstream.then(|| BuildSettings::detect(driver)).flatten();
        let mut context =
            PartContext { run: self, driver, settings: settings.as_ref(), checks: Vec::new(), matched_count: 0 };
        if includes(Part::Corpus) {
            context.check_corpus();
        }
        goldens.map(|goldens| context.check_goldens(goldens)).transpose()?;
        if includes(Part::Laws) {
            context.check_laws();
        }
        let (mut checks, release) = (context.checks, driver.identity().release());
        let (causes, exceeded_limits) = causes::waive_and_group(&mut checks, self.waivers, release);
        let (cmake_settings, patch_names) =
            settings.map(|settings| (settings.cmake_settings, settings.patch_names)).unwrap_or_default();
        Ok(DriverResults {
            driver_name: driver.name().to_owned(),
            banner: driver.identity().banner.clone(),
            release,
            cmake_settings,
            patch_names,
            checks,
            causes,
            exceeded_limits,
            elapsed: start.elapsed(),
        })
    }
}

impl PartContext<'_> {
    /// Whether the check is to run. One that the driver declares unsupported is recorded as such instead.
    pub fn select_check(&mut self, part: Part, name: &str, commands: &[&[String]]) -> bool {
        if !self.run.selection.matches_filter(name) {
            return false;
        }
        self.matched_count += 1;
        if !self.run.selection.shard.contains(self.matched_count - 1) {
            return false;
        }
        let mut check = Check::new(part, name, CheckStatus::Unsupported, "");
        let find_waiver = |text: &str, args: &[String]| {
            let (command, release) = (&shell::join(args), self.driver.identity().release());
            self.run.waivers.find_covering(&Finding { check: UNSUPPORTED_CHECK, text, command, release })
        };
        let check_name = check.format_name();
        let find_for_command = |args: &&[String]| {
            find_waiver(&check_name, args).or_else(|| find_waiver(LINK_SENTENCE, args).filter(|_| is_link(args)))
        };
        let waiver = self
            .run
            .waivers
            .has_check(UNSUPPORTED_CHECK)
            .then(|| commands.iter().find_map(find_for_command).or_else(|| find_waiver(&check_name, &[])));
        let Some(waiver) = waiver.flatten() else {
            (self.run.report_progress)(1, 0);
            return true;
        };
        check.detail.clone_from(&waiver.reason);
        self.checks.push(check);
        false
    }
}

fn is_link(args: &[String]) -> bool {
    let earlier_phases = [Opt::c, Opt::S, Opt::E, Opt::M, Opt::MM, Opt::fsyntax_only, Opt::_SLASH_c, Opt::_SLASH_P];
    let parsed = build::parse_each(args);
    parsed.iter().any(|(arg, _)| arg.is([Opt::INPUT])) && !parsed.iter().any(|(arg, _)| arg.is(earlier_phases))
}
