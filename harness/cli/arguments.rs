//! The arguments that several commands share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use conform::waiver::Waivers;
use report::{Detail, Document, Format, RunStatus};
use runner::DriverUnderTest;

use crate::exit::Exit;

pub const REPORT_DIRECTORY_VARIABLE: &str = "DRIVECHECK_REPORT_DIRECTORY";

/// How drivers are started.
#[derive(clap::Args, Clone)]
pub struct StartArguments {
    /// Start the driver afresh for every command, instead of forking a loaded copy
    #[arg(long)]
    pub cold: bool,
    /// Call a driver hung when one command takes this long
    #[arg(long, value_name = "SECONDS", default_value_t = DriverUnderTest::DEFAULT_TIMEOUT.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub deadline: u64,
}

/// The one driver under test.
#[derive(clap::Args, Clone)]
pub struct DriverArguments {
    /// The driver under test: `reference`, `reference-23`, a path, a name on PATH, or a quoted command such as "zig cc"
    #[arg(long, value_name = "DRIVER", default_value = DriverUnderTest::REFERENCE)]
    pub driver: String,
    /// The upstream clang release that the driver is based on [default: detected]
    #[arg(long, value_name = "N")]
    pub release: Option<u32>,
    #[command(flatten)]
    pub start: StartArguments,
}

#[derive(clap::Args, Clone)]
pub struct ReportArguments {
    /// The form of the report, which goes to standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Also list what a terminal report folds or cuts short
    #[arg(short, long)]
    pub verbose: bool,
    /// Also write the report in every format into this directory
    #[arg(long, value_name = "DIR", env = REPORT_DIRECTORY_VARIABLE)]
    report_directory: Option<PathBuf>,
}

#[derive(clap::Args, Clone)]
pub struct WaiverArguments {
    /// Accept the findings that this file lists [default: drivecheck-waivers.toml, if it is here]
    #[arg(long, value_name = "FILE")]
    pub waivers: Vec<PathBuf>,
    /// Report every finding, waived or not
    #[arg(long)]
    pub no_waivers: bool,
}

impl StartArguments {
    /// Opens the drivers, which share one launcher.
    pub fn open(&self, names: &[String]) -> anyhow::Result<Vec<DriverUnderTest>> {
        let launcher = crate::interrupt::create_launcher(self.cold)?;
        let open = |name: &String| {
            Ok(DriverUnderTest::open(name, launcher.clone())?.with_timeout(self.timeout()).with_isolation(self.cold))
        };
        names.iter().map(open).collect()
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.deadline)
    }
}

impl DriverArguments {
    pub fn open(&self) -> anyhow::Result<DriverUnderTest> {
        Ok(self.start.open(std::slice::from_ref(&self.driver))?.remove(0).with_release(self.release))
    }
}

impl ReportArguments {
    /// Prints the report, and gives the exit status that goes with it.
    pub fn print(&self, document: &Document) -> anyhow::Result<Exit> {
        crate::interrupt::fail_if_interrupted(Exit::Clean)?;
        if let Some(directory) = &self.report_directory {
            let formats =
                [("md", Format::Markdown), ("html", Format::Html), ("json", Format::Json), ("xml", Format::Junit)];
            for (extension, format) in formats {
                fs::replace_file(
                    &directory.join("report").with_extension(extension),
                    document.render(format, Detail::Full),
                )?;
            }
        }
        let text = document.render(self.format, if self.verbose { Detail::Full } else { Detail::Brief });
        match self.format {
            Format::Terminal => anstream::stdout().write_all(text.as_bytes())?,
            _ => std::io::stdout().write_all(text.as_bytes())?,
        }
        Ok(match document.get_status() {
            RunStatus::Findings => Exit::Findings,
            RunStatus::Incomplete => Exit::Incomplete,
            RunStatus::Clean => Exit::Clean,
        })
    }
}

impl WaiverArguments {
    /// The user's waivers, then those for upstream's own violations of the laws.
    pub fn read_with_shipped(&self) -> anyhow::Result<Waivers> {
        let mut waivers = self.read()?;
        if !self.no_waivers {
            waivers.extend(conform::laws::load_shipped_waivers());
        }
        Ok(waivers)
    }

    pub fn read(&self) -> anyhow::Result<Waivers> {
        let default_path = Some(Path::new(Waivers::FILE_NAME)).filter(|path| self.waivers.is_empty() && path.exists());
        let mut waivers = Waivers::default();
        for path in self.waivers.iter().map(PathBuf::as_path).chain(default_path).filter(|_| !self.no_waivers) {
            waivers.extend(Waivers::read(path)?);
        }
        Ok(waivers)
    }
}
