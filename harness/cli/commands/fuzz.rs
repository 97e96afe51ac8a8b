//! `drivecheck fuzz`: searches for crashes, hangs, broken laws and disagreements.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use compare::Purpose;
use conform::fuzz::commands::CommandOptions;
use conform::fuzz::{self, Budget, Campaign, Target};
use conform::shard::Shard;
use lit::Scratch;
use runner::{DriverRunner, DriverUnderTest};

use crate::arguments::{DriverArguments, ReportArguments, StartArguments, WaiverArguments};
use crate::exit::Exit;
use crate::{embedded, interrupt, progress};

/// Search for crashes, hangs, broken laws and disagreements
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Try generated and mutated triples, with target options
    Triples(Run),
    /// Try pairs of flags among other flags
    Flags(Run),
    /// Try whole command lines for 32 toolchains, with option values
    Commands {
        /// Generate commands only for the toolchains whose names match, such as `linux-|cuda`
        #[arg(long, value_name = "REGEX")]
        toolchain: Option<regex::Regex>,
        /// The maximum number of flags in a command
        #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u8).range(1..))]
        max_flags: u8,
        /// Draw flags from the whole option table, not only from those that real builds use
        #[arg(long)]
        all_options: bool,
        /// Give each command its own sysroot, generated from the paths that the driver probes
        #[arg(long)]
        generate_sysroots: bool,
        #[command(flatten)]
        run: Run,
    },
    /// Make one report of the directories that several runs wrote
    Merge {
        #[arg(value_name = "DIR", required = true)]
        directories: Vec<PathBuf>,
        /// Also gather the findings' tests here, one of each kind
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        report: ReportArguments,
    },
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("budget").required(true).args(["cases", "seconds"]))]
struct Run {
    /// Stop after this many cases, counted over all the shards
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    seconds: Option<u64>,
    /// The same seed gives the same cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where each finding is saved, as a RUN/CHECK file
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    /// Also report plans that differ from this driver's
    #[arg(long, value_name = "DRIVER")]
    against: Vec<String>,
    /// Also replay each finding on this driver
    #[arg(long, value_name = "DRIVER")]
    replay: Vec<String>,
    /// Try only the Ith of every N cases
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Accept the defects that upstream clang is known to have
    #[arg(long, conflicts_with = "no_waivers")]
    shipped_waivers: bool,
    #[command(flatten)]
    driver: DriverArguments,
    #[command(flatten)]
    waivers: WaiverArguments,
    #[command(flatten)]
    report: ReportArguments,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self.action {
            Action::Triples(run) => run.run_campaign(Target::Triples),
            Action::Flags(run) => run.run_campaign(Target::Flags),
            Action::Commands { toolchain, max_flags, all_options, generate_sysroots, run } => {
                run.run_campaign(Target::Commands(CommandOptions {
                    toolchain_filter: toolchain,
                    max_flag_count: max_flags.into(),
                    uses_all_options: all_options,
                    generates_sysroots: generate_sysroots,
                }))
            }
            Action::Merge { directories, out, report } => {
                let records = fuzz::merge_records(&directories, out.as_deref())?;
                report.print(&report::fuzz::create_document(&records, out.as_deref(), None))
            }
        }
    }
}

impl Run {
    fn run_campaign(self, target: Target) -> anyhow::Result<Exit> {
        let waivers = if self.shipped_waivers { self.waivers.read_with_shipped()? } else { self.waivers.read()? };
        let driver = std::slice::from_ref(&self.driver.driver);
        let open = |start: &StartArguments, others: &[String]| -> anyhow::Result<Vec<_>> {
            let mut drivers = start.open(&[driver, others].concat())?.into_iter();
            Ok(drivers.next().map(|first| first.with_release(self.driver.release)).into_iter().chain(drivers).collect())
        };
        let warm = open(&self.driver.start, &self.against)?;
        let cold = open(&StartArguments { cold: true, ..self.driver.start }, &self.replay)?;
        let scratch = Scratch::new(embedded::sysroots())?;
        let purpose = if matches!(target, Target::Commands(_)) { Purpose::CompareExactly } else { Purpose::Compare };
        let all: Vec<&DriverUnderTest> = warm.iter().chain(&cold).collect();
        let runners: Vec<_> =
            all.iter().map(|driver| DriverRunner::with_purpose(driver, &all, scratch.sysroots(), purpose)).collect();
        let (warm, cold) = runners.split_at(warm.len());
        let campaign = Campaign {
            target,
            runner: &warm[0],
            cold_runner: &cold[0],
            oracles: &warm[1..],
            replay_runners: &cold[1..],
            waivers: &waivers,
            budget: self.cases.map_or(Budget::Time(Duration::from_secs(self.seconds.unwrap_or(0))), Budget::Cases),
            seed: self.seed,
            shard: self.shard,
            output_directory: &self.out,
        };
        let (start, bar) = (
            Instant::now(),
            progress::create_bar(self.cases.map_or(0, |cases| self.shard.count_cases(cases)), "cases"),
        );
        let record = campaign.run(|done| bar.inc(done as u64))?;
        bar.finish_and_clear();
        interrupt::fail_if_interrupted(Exit::Clean)
            .map_err(|_| anyhow::anyhow!("interrupted; what was found until then is in {}", self.out.display()))?;
        self.report.print(&report::fuzz::create_document(&[record], Some(&self.out), Some(start.elapsed())))
    }
}
