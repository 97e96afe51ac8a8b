//! `drivecheck sysroot`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use runner::probes::FileAccessTrace;
use sysroot::{Capture, Error, Source};

use crate::arguments::DriverArguments;
use crate::embedded;
use crate::exit::Exit;

/// List, unpack and capture the synthetic trees that tests point a driver at
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the built-in sysroots
    List,
    /// Write a sysroot into a new or empty directory, and print that directory's path
    Unpack {
        /// A built-in name, or the path of a manifest
        sysroot: String,
        /// [default: the sysroot's name]
        directory: Option<PathBuf>,
    },
    /// Print the manifest of an installed SDK, or of what a driver finds during one command
    Capture(CaptureArguments),
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true).args(["directory", "args"]))]
struct CaptureArguments {
    /// The directory of an SDK
    directory: Option<PathBuf>,
    /// Write the manifest to this file
    #[arg(short, long, visible_alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    driver: DriverArguments,
    /// The driver's arguments. The tree's root is their sysroot, or else this machine's root
    #[arg(last = true)]
    args: Vec<String>,
}

impl CaptureArguments {
    fn run(self) -> anyhow::Result<()> {
        let capture = match &self.directory {
            Some(directory) => {
                Capture::from_directory(directory).with_context(|| format!("cannot capture {}", directory.display()))?
            }
            None => {
                let driver = self.driver.open()?;
                driver.check_health()?;
                let trace = FileAccessTrace::record_command(&driver, &self.args, false)?;
                if let Some(failure) = trace.result.as_ref().err().filter(|failure| !failure.is_driver_defect()) {
                    anyhow::bail!("the driver {failure}");
                }
                // Any other argument may hold a secret, and manifests are attached to bug reports.
                let target = self.args.iter().rev().find_map(|arg| arg.strip_prefix("--target="));
                let description = format!("What the driver found for {}", target.unwrap_or("its default target"));
                trace.capture(description).context("cannot read the sysroot")?
            }
        };
        match &self.out {
            Some(path) => fs::replace_file(path, capture.format_manifest())?,
            None => io::stdout().write_all(capture.format_manifest().as_bytes())?,
        }
        Ok(())
    }
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let catalog = embedded::sysroots();
        match self.action {
            Action::List => {
                let width = catalog.names().map(str::len).max().unwrap_or(0);
                for name in catalog.names() {
                    let tree = catalog.read(&Source::BuiltIn(name.into()))?;
                    writeln!(io::stdout(), "{name:width$}  {}", tree.description)?;
                }
            }
            Action::Capture(arguments) => arguments.run()?,
            Action::Unpack { sysroot, directory } => {
                let source = Source::parse(&sysroot);
                let path = std::path::absolute(directory.unwrap_or_else(|| source.name().into()))?;
                let tree = catalog.read(&source)?;
                tree.unpack(&path).map_err(|cause| Error::Unwritable { path: path.clone(), cause })?;
                writeln!(io::stdout(), "{}", path.display())?;
            }
        }
        Ok(Exit::Clean)
    }
}
