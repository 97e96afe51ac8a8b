//! `drivecheck merge`: one report from those of a run's shards.

use std::path::PathBuf;

use crate::arguments::ReportArguments;
use crate::exit::Exit;

/// Join the JSON reports of the shards of a `diff`, `conformance` or `laws` run
#[derive(clap::Args)]
pub struct Arguments {
    /// The reports, one for each shard
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArguments,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        self.report.print(&report::merge::merge_reports(&self.reports)?)
    }
}
