//! `drivecheck bisect`: the drivers of a list at which something changes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use conform::bisect::Bisection;
use conform::corpus;
use conform::diff::DiffOptions;
use conform::laws::Law;
use lit::{Overrides, Parameters, Runner, Scratch};
use runner::DriverUnderTest;

use super::build_input::BuildInput;
use crate::arguments::{ReportArguments, StartArguments, WaiverArguments};
use crate::embedded;
use crate::exit::Exit;

/// Name each driver of a list at which a test, a law or a plan changes
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true).args(["test", "law", "build", "compile_commands", "args"]))]
pub struct Arguments {
    /// The drivers, oldest first
    #[arg(value_name = "DRIVER", num_args = 2.., required = true)]
    drivers: Vec<String>,
    /// Follow the verdict of this RUN/CHECK file
    #[arg(long, value_name = "FILE", conflicts_with = "deep")]
    test: Option<PathBuf>,
    /// Follow whether this law holds, waived violations apart
    #[arg(long, value_name = "NAME", value_parser = super::laws::law_parser(), conflicts_with = "deep")]
    law: Option<Law>,
    #[command(flatten)]
    input: BuildInput,
    #[command(flatten)]
    waivers: WaiverArguments,
    #[command(flatten)]
    report: ReportArguments,
    #[command(flatten)]
    start: StartArguments,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let drivers = self.start.open(&self.drivers)?;
        conform::bisect::check_drivers(&drivers)?;
        let (bisection, description) = match (&self.test, self.law) {
            (Some(file), _) => (self.by_test(&drivers, file)?, file.display().to_string()),
            (None, Some(law)) => {
                let waivers = self.waivers.read_with_shipped()?;
                let scratch = Scratch::new(embedded::sysroots())?;
                (Bisection::by_law(&drivers, law, &waivers, scratch.sysroots()), format!("the law {}", law.name()))
            }
            (None, None) => {
                let commands = self.input.read_commands(drivers[0].launcher())?;
                let options = DiffOptions {
                    depth: self.input.get_depth(),
                    should_find_remedies: false,
                    ..DiffOptions::default()
                };
                (
                    Bisection::by_plan(&drivers, &commands, &options, &self.waivers.read()?)?,
                    self.input.format_description(),
                )
            }
        };
        self.report.print(&report::bisect::create_document(&bisection, &description))
    }

    fn by_test(&self, drivers: &[DriverUnderTest], file: &Path) -> anyhow::Result<Bisection> {
        let tests = lit::discover(&[file.to_owned()], &Parameters::default())?;
        let test = match tests.as_slice() {
            [test] if test.uses_driver() => test,
            [_] => bail!("{} is in a lit.cfg.py suite, which names its own compiler", file.display()),
            _ => bail!("{} holds {} tests, and --test takes one", file.display(), tests.len()),
        };
        let scratch = Scratch::new(embedded::sysroots())?;
        Ok(Bisection::by_verdict(drivers, |driver| {
            let overrides = Overrides { timeout: Some(Duration::from_secs(self.start.deadline)), ..Default::default() };
            let description = &corpus::describe(driver);
            let result =
                Runner { launcher: driver.launcher(), driver: description, scratch: &scratch, overrides }.run(test);
            (result.verdict, result.log)
        }))
    }
}
