//! `drivecheck init`: a suite of the user's own.

use std::path::PathBuf;

use anyhow::ensure;
use build::{Database, Entry};
use conform::diff::DriverDescription;
use conform::golden::Suite;
use conform::template::{self, SuiteContents};
use lit::Scratch;
use report::init::InitResults;

use crate::arguments::{DriverArguments, ReportArguments};
use crate::embedded;
use crate::exit::Exit;

/// Create a suite of your own, with goldens from your driver and GitHub workflows that check them
#[derive(clap::Args)]
pub struct Arguments {
    /// Where to put the directories corpus, sysroots and golden
    #[arg(default_value = ".")]
    directory: PathBuf,
    /// Record only these topics of the built-in commands, such as `linux,cuda`; `starter` is always recorded
    /// [default: all, or none with --compile-commands]
    #[arg(long = "topic", value_name = "NAME", value_delimiter = ',')]
    topics: Vec<String>,
    /// Record the distinct commands of this compilation database, or of this configured build directory
    #[arg(long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// Write nothing into .github
    #[arg(long)]
    no_workflows: bool,
    #[command(flatten)]
    driver: DriverArguments,
    #[command(flatten)]
    report: ReportArguments,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (driver, scratch) = (self.driver.open()?, Scratch::new(embedded::sysroots())?);
        let (mut build_commands, mut unusable_entries) = (Vec::new(), Vec::new());
        if let Some(path) = &self.compile_commands {
            let database = if path.is_dir() {
                Database::from_build_directory(path, driver.launcher())
            } else {
                Database::open(path)
            };
            database?.visit_entries(|_, entry| {
                match entry {
                    Entry::Command(command) => command
                        .expand_and_check()
                        .map_or_else(|entry| unusable_entries.push(entry), |command| build_commands.push(command)),
                    Entry::NotCompared(entry) => unusable_entries.push(entry),
                    Entry::NotCompiler => {}
                }
                true
            })?;
            ensure!(!build_commands.is_empty(), "{} has no compiler command that can be recorded", path.display());
        }
        let built_in = &Suite::open(&embedded::goldens(&scratch, |_| driver.is_reference())?)?;
        let topics = Some(self.topics).filter(|topics| !topics.is_empty() || self.compile_commands.is_some());
        let suite = template::create_suite(
            &self.directory,
            &SuiteContents { built_in, topics, build_commands },
            &driver,
            &scratch,
        )?;
        let write_workflows = || template::write_workflows(&self.directory, driver.name(), embedded::GITHUB_ACTION);
        let workflows = (!self.no_workflows).then(write_workflows).transpose()?.unwrap_or_default();
        let results = InitResults { directory: &self.directory, suite, workflows, unusable_entries };
        self.report.print(&report::init::create_document(&results, &DriverDescription::of(&driver)))
    }
}
