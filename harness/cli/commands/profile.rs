//! `drivecheck profile`.

use std::io::Write;

use anyhow::Context;

use crate::arguments::StartArguments;
use crate::exit::Exit;

/// Print the build settings of an installed clang, so that refcc can stand in for it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  drivecheck profile clang-22 > clang.toml\n  REFCC_PROFILE=clang.toml refcc hello.c"
)]
pub struct Arguments {
    /// A path, a name on PATH, or a quoted command
    driver: String,
    #[command(flatten)]
    start: StartArguments,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let drivers = self.start.open(std::slice::from_ref(&self.driver))?;
        drivers[0].check_health()?;
        let profile = runner::profile::learn(&drivers[0]).with_context(|| format!("the driver `{}`", self.driver))?;
        write!(std::io::stdout(), "{profile}")?;
        Ok(Exit::Clean)
    }
}
