//! `drivecheck record`: a compilation database, with links, from a real build.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use process::{Command, Launcher, Start, Status};

use crate::exit::Exit;

/// Run a build, and write its compiler and link commands as a compilation database
///
/// The build's output and exit status pass through. Only commands that run are recorded, so start from a clean tree.
#[derive(clap::Args)]
pub struct Arguments {
    /// The database to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The build, such as `make -j8`
    #[arg(last = true, required = true, value_name = "BUILD_COMMAND")]
    command: Vec<OsString>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let directory = std::path::absolute(&self.out)?.parent().map(PathBuf::from).unwrap_or_default();
        ensure!(!self.out.is_dir(), "--out names a file, and {} is a directory", self.out.display());
        std::fs::create_dir_all(&directory).with_context(|| format!("cannot create {}", directory.display()))?;
        // Ctrl-C reaches the build too, and what ran until then is still written.
        ctrlc::set_handler(|| {})?;
        let build = Command {
            args: self.command[1..].to_vec(),
            environment: std::env::vars_os().collect(),
            ..Command::new(&self.command[0])
        };
        let recording = build::record_build(&Launcher::new(Start::Cold), &build)?;
        let status = match recording.status {
            Status::Exited(code) => code as u8,
            Status::Signalled(signal) => 128 + signal as u8,
            _ => Exit::Incomplete.status(),
        };
        if recording.entry_count() == 0 {
            eprintln!(
                "drivecheck: error: the build ran no compiler, so {} was not written; is the build already up to date?",
                self.out.display()
            );
            return Ok(if status == 0 { Exit::Incomplete } else { Exit::Original(status) });
        }
        fs::replace_file(&self.out, recording.to_json())?;
        Ok(Exit::Original(status))
    }
}
