//! `drivecheck conformance`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use conform::conformance::{self, ConformanceRun, Selection, SuiteFiles};
use conform::shard::Shard;
use conform::waiver::{Waivers, append_waivers};
use lit::Scratch;
use regex::Regex;
use runner::DriverUnderTest;

use crate::arguments::{ReportArguments, StartArguments, WaiverArguments};
use crate::exit::Exit;
use crate::{embedded, progress};

/// Run the corpus, the goldens and the laws on a driver, with one summary
#[derive(clap::Args)]
pub struct Arguments {
    /// A suite of your own, as `init` creates it [default: the built-in suite]
    #[arg(value_name = "SUITE_DIRECTORY")]
    suite_directory: Option<PathBuf>,
    /// `reference`, a path, a name on PATH, or a quoted command such as "zig cc"; name several for a matrix
    #[arg(long = "driver", value_name = "DRIVER", default_value = DriverUnderTest::REFERENCE)]
    drivers: Vec<String>,
    /// The upstream clang release that the drivers are based on [default: detected]
    #[arg(long, value_name = "N")]
    release: Option<u32>,
    /// Run only these parts
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// Run only the checks whose names match, such as `cuda/`
    #[arg(long, value_name = "REGEX")]
    filter: Option<Regex>,
    /// Run only the Ith of every N checks
    #[arg(long, value_name = "I/N", default_value_t = Shard::ALL)]
    shard: Shard,
    /// Accept the present failures, by adding one waiver for each cause to this file
    #[arg(long, value_name = "FILE")]
    write_waivers: Option<PathBuf>,
    #[command(flatten)]
    waivers: WaiverArguments,
    #[command(flatten)]
    start: StartArguments,
    #[command(flatten)]
    report: ReportArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Corpus,
    Goldens,
    Laws,
}

impl From<Part> for conformance::Part {
    fn from(part: Part) -> Self {
        match part {
            Part::Corpus => Self::Corpus,
            Part::Goldens => Self::Goldens,
            Part::Laws => Self::Laws,
        }
    }
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut waivers = self.waivers.read_with_shipped()?;
        if let Some(path) = self.write_waivers.as_ref().filter(|path| path.exists()) {
            waivers.extend(Waivers::read(path)?);
        }
        let drivers = self.start.open(&self.drivers)?.into_iter().map(|driver| driver.with_release(self.release));
        let drivers: Vec<_> = drivers.collect();
        let scratch = Scratch::new(embedded::sysroots()).context("cannot create a temporary directory")?;
        let parts = self.only.into_iter().map(Into::into).collect();
        let selection = Selection { parts, filter: self.filter, shard: self.shard };
        let suite = match &self.suite_directory {
            Some(directory) => SuiteFiles::open(directory)?,
            None => unpack_built_in_suite(&selection, &scratch)?,
        };
        let bar = progress::create_bar(2, "checks");
        bar.set_length(0);
        let run = ConformanceRun {
            suite: &suite,
            selection: &selection,
            waivers: &waivers,
            scratch: &scratch,
            timeout: Duration::from_secs(self.start.deadline),
            report_progress: &|added, finished| {
                bar.inc_length(added as u64);
                bar.inc(finished as u64);
            },
        };
        let mut results = drivers.iter().map(|driver| run.check_driver(driver)).collect::<Result<Vec<_>, _>>()?;
        bar.finish_and_clear();
        if let Some(path) = &self.write_waivers {
            crate::interrupt::fail_if_interrupted(Exit::Clean)?;
            let accepted = results.iter_mut().flat_map(|driver| driver.accept_findings(self.shard == Shard::ALL));
            append_waivers(path, &accepted.collect::<Vec<_>>())?;
        }
        let mut document = report::conformance::create_document(&results, self.suite_directory.as_deref(), self.shard);
        document.notes.extend(self.write_waivers.map(|path| format!("The waivers are in {}.", path.display()).into()));
        let exit = self.report.print(&document)?;
        if exit == Exit::Findings {
            scratch.keep();
        }
        Ok(exit)
    }
}

fn unpack_built_in_suite(selection: &Selection, scratch: &Scratch) -> anyhow::Result<SuiteFiles> {
    let includes = |part| selection.includes(part, true);
    let tests = includes(conformance::Part::Corpus).then(|| embedded::corpus(scratch)).transpose()?;
    let unpack_goldens = || embedded::goldens(scratch, |name| selection.matches_filter(name));
    let golden_directory = includes(conformance::Part::Goldens).then(unpack_goldens).transpose()?;
    Ok(SuiteFiles { tests: tests.unwrap_or_default(), golden_directory, is_built_in: true })
}
