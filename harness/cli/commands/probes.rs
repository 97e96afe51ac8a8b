//! `drivecheck probes`: what a driver looked for on disk.

use plan::shell;
use runner::probes::FileAccessTrace;

use crate::arguments::{DriverArguments, ReportArguments};
use crate::exit::Exit;

/// List what a driver looks for on disk, by purpose
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    driver: DriverArguments,
    /// Really run the command and trace its jobs too, instead of adding -###
    #[arg(long)]
    run: bool,
    #[command(flatten)]
    report: ReportArguments,
    /// The driver's arguments
    #[arg(last = true, required = true)]
    args: Vec<String>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let driver = self.driver.open()?;
        driver.check_health()?;
        let trace = FileAccessTrace::record_command(&driver, &self.args, self.run)?;
        self.report.print(&report::probes::create_document(&driver, &shell::join(&self.args), &trace))
    }
}
