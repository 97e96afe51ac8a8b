//! `drivecheck laws`: checks the invariants that a driver should keep.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use conform::laws::{CheckLevel, Law, LawContext, LawOutcome};
use conform::shard::Shard;
use conform::waiver::{Waivers, append_waivers};
use lit::Scratch;
use report::{Detail, Format};
use runner::DriverRunner;

use crate::arguments::{DriverArguments, ReportArguments, WaiverArguments};
use crate::exit::Exit;

/// Check the invariants that a driver should keep
#[derive(clap::Args)]
pub struct Arguments {
    /// The laws to check [default: all]
    #[arg(value_name = "LAW", value_parser = law_parser())]
    laws: Vec<Law>,
    /// Chooses the random cases that follow each law's fixed ones
    #[arg(long, value_name = "N", default_value_t = LawContext::DEFAULT_SEED)]
    seed: u64,
    /// Try only the cases that `conformance` tries
    #[arg(long)]
    quick: bool,
    /// Check only every Nth case, starting at the Ith; `drivecheck merge` joins the JSON reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Accept the present violations, by adding one waiver for each to this file
    #[arg(long, value_name = "FILE")]
    write_waivers: Option<PathBuf>,
    #[command(flatten)]
    driver: DriverArguments,
    #[command(flatten)]
    waivers: WaiverArguments,
    #[command(flatten)]
    report: ReportArguments,
}

pub fn law_parser() -> impl TypedValueParser<Value = Law> {
    PossibleValuesParser::new(Law::ALL.map(Law::name)).try_map(|name| Law::from_name(&name).ok_or("no such law"))
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let mut waivers = self.waivers.read_with_shipped()?;
        if let Some(path) = self.write_waivers.as_ref().filter(|path| path.exists()) {
            waivers.extend(Waivers::read(path)?);
        }
        let driver = self.driver.open()?;
        driver.check_health()?;
        let chosen = Law::ALL.into_iter().filter(|law| self.laws.is_empty() || self.laws.contains(law));
        let scratch = Scratch::new(crate::embedded::sysroots())?;
        let level = if self.quick { CheckLevel::Quick } else { CheckLevel::Full };
        let runner = DriverRunner::new(&driver, scratch.sysroots());
        let law_context =
            LawContext::new(&runner, &waivers, level).with_seed(self.seed).with_shard(self.shard.unwrap_or(Shard::ALL));
        let mut outcomes: Vec<_> = chosen.map(|law| law.check(&law_context)).collect();
        if let Some(path) = &self.write_waivers {
            crate::interrupt::fail_if_interrupted(Exit::Clean)?;
            append_waivers(path, &Vec::from_iter(outcomes.iter_mut().flat_map(LawOutcome::accept_violations)))?;
        }
        let is_full = self.report.verbose || matches!(self.report.format, Format::Json | Format::Html);
        let mut document =
            report::laws::create_document(&driver, &outcomes, if is_full { Detail::Full } else { Detail::Brief });
        document.facts.extend(self.shard.map(|shard| (report::merge::SHARD_FACT.into(), shard.to_string())));
        document.notes.extend(self.write_waivers.map(|path| format!("The waivers are in {}.", path.display()).into()));
        self.report.print(&document)
    }
}
