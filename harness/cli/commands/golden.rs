//! `drivecheck golden`: recorded plans.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use compare::RichText;
use conform::build_settings::BuildSettings;
use conform::diff::DriverDescription;
use conform::golden::{Checker, Suite};
use lit::Scratch;
use plan::shell;
use regex::Regex;
use report::golden::RunFacts;
use report::{Detail, Format};
use runner::DriverUnderTest;

use crate::arguments::{DriverArguments, ReportArguments};
use crate::exit::Exit;
use crate::{embedded, progress};

/// Check, bless or review recorded plans
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Compare a driver's plans with the goldens; the built-in ones, where there is no golden directory
    Check {
        /// Use the built-in goldens, even if there is a golden directory
        #[arg(long, conflicts_with = "directory")]
        built_in: bool,
        #[command(flatten)]
        planning: PlanningArguments,
    },
    /// Record a real driver's plans as the goldens, and remove orphans
    Bless(PlanningArguments),
    /// Show what the goldens of the working tree change, against a commit
    Review(ReviewArguments),
}

#[derive(clap::Args)]
struct PlanningArguments {
    /// The directory of goldens [default: the nearest one named golden]
    directory: Option<PathBuf>,
    /// Take only the goldens whose names match, such as `cuda/`
    #[arg(long, value_name = "REGEX")]
    filter: Option<Regex>,
    #[command(flatten)]
    driver: DriverArguments,
    #[command(flatten)]
    report: ReportArguments,
}

#[derive(clap::Args)]
struct ReviewArguments {
    /// The directory of goldens [default: the nearest one named golden]
    directory: Option<PathBuf>,
    /// The commit to compare with
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    base: String,
    /// Also write review.md and review.html into this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArguments,
}

const NO_DIRECTORY: &str = "there is no golden directory here or above; name one, or create one with `drivecheck init`";

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self.action {
            Action::Check { built_in, planning } => planning.check(built_in),
            Action::Bless(planning) => planning.bless(),
            Action::Review(review) => review.run(),
        }
    }
}

impl PlanningArguments {
    fn check(self, uses_built_in: bool) -> anyhow::Result<Exit> {
        let (driver, scratch) = (self.driver.open()?, Scratch::new(embedded::sysroots())?);
        driver.check_health()?;
        let directory = if uses_built_in { None } else { find_directory(self.directory.as_deref())? };
        let unpack_built_in = || embedded::goldens(&scratch, |name| self.matches_filter(name));
        let (suite, settings) = self.open_suite(&directory.clone().map_or_else(unpack_built_in, Ok)?, &driver)?;
        let bar = progress::create_bar(suite.names().len(), "goldens");
        let comparison = Checker::new(&suite, &driver, settings.as_ref(), &scratch).check_all(|| bar.inc(1))?;
        bar.finish_and_clear();
        let advice = match &directory {
            Some(directory) => {
                RichText::from("If this is intended: ").code(self.format_bless_command(directory, &driver))
            }
            None => "These are the built-in goldens, from upstream clang.".into(),
        };
        let facts = RunFacts {
            driver: DriverDescription::of(&driver),
            directory: directory.as_deref(),
            settings: settings.as_ref(),
        };
        self.report.print(&report::golden::create_check_document(&comparison, &facts, advice))
    }

    fn bless(self) -> anyhow::Result<Exit> {
        let is_ci = std::env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&value.as_str()));
        ensure!(!is_ci, "CI never writes goldens, and the variable CI is set; bless them where they can be reviewed");
        let (driver, scratch) = (self.driver.open()?, Scratch::new(embedded::sysroots())?);
        let directory = find_directory(self.directory.as_deref())?.context(NO_DIRECTORY)?;
        // A suite further down may belong to another project.
        let is_below = self.directory.is_none() && directory.is_relative() && directory.components().count() > 1;
        ensure!(!is_below, "there is no golden directory here or above; to bless {}, name it", directory.display());
        let (suite, settings) = self.open_suite(&directory, &driver)?;
        let bar = progress::create_bar(suite.names().len(), "goldens");
        let comparison = Checker::new(&suite, &driver, settings.as_ref(), &scratch).bless(|| bar.inc(1))?;
        bar.finish_and_clear();
        let facts = RunFacts {
            driver: DriverDescription::of(&driver),
            directory: Some(&directory),
            settings: settings.as_ref(),
        };
        self.report.print(&report::golden::create_bless_document(&comparison, &facts))
    }

    fn open_suite(&self, directory: &Path, driver: &DriverUnderTest) -> anyhow::Result<(Suite, Option<BuildSettings>)> {
        let mut suite = Suite::open(directory)?;
        suite.retain(|name| self.matches_filter(name));
        let settings = suite.has_upstream_plans().then(|| BuildSettings::detect(driver)).flatten();
        Ok((suite, settings))
    }

    fn matches_filter(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter.is_match(name))
    }

    fn format_bless_command(&self, directory: &Path, driver: &DriverUnderTest) -> String {
        let driver_name = if driver.is_reference() { "REAL-CLANG" } else { driver.name() };
        let release = self.driver.release.map(|release| format!("--release={release}"));
        let args =
            ["drivecheck", "golden", "bless", "--driver", driver_name, &directory.to_string_lossy()].map(String::from);
        shell::join(args.into_iter().chain(release))
    }
}

impl ReviewArguments {
    fn run(self) -> anyhow::Result<Exit> {
        let suite = Suite::open(&find_directory(self.directory.as_deref())?.context(NO_DIRECTORY)?)?;
        let document = report::golden::create_review_document(&suite.review(&self.base)?, &self.base);
        if let Some(out) = &self.out {
            for (name, format) in [("review.md", Format::Markdown), ("review.html", Format::Html)] {
                fs::replace_file(&out.join(name), document.render(format, Detail::Full))?;
            }
        }
        self.report.print(&document)
    }
}

fn find_directory(named: Option<&Path>) -> anyhow::Result<Option<PathBuf>> {
    if let Some(named) = named {
        return Ok(Some(named.to_owned()));
    }
    let current = std::env::current_dir()?;
    let roots = Suite::find_roots(&current);
    match Vec::from_iter(roots.iter().map(|root| root.strip_prefix(&current).unwrap_or(root))).as_slice() {
        [] => Ok(None),
        [root] => Ok(Some(root.to_path_buf())),
        roots => bail!(
            "there are several golden directories below this one; name one of: {}",
            shell::join(roots.iter().map(|root| root.to_string_lossy()))
        ),
    }
}
