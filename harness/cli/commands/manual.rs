//! `drivecheck completions` and `drivecheck man`, both made from the definition of the arguments.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::exit::Exit;
use crate::help;

/// Print the completion script for a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<Exit> {
        // The generator panics when a write fails, as one to a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut help::program(), "drivecheck", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Exit::Clean)
    }
}

/// Print the man page, or write one for every command
#[derive(clap::Args)]
pub struct Man {
    /// Write all the pages into this directory
    directory: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> anyhow::Result<Exit> {
        let program = help::program().disable_help_subcommand(true);
        match self.directory {
            None => clap_mangen::Man::new(program).render(&mut io::stdout())?,
            Some(directory) => write_pages(program, &directory)
                .with_context(|| format!("cannot write into {}", directory.display()))?,
        }
        Ok(Exit::Clean)
    }
}

fn write_pages(program: clap::Command, directory: &Path) -> io::Result<()> {
    let drafts = tempfile::tempdir()?;
    clap_mangen::generate_to(program, drafts.path())?;
    drafts.path().read_dir()?.try_for_each(|page| {
        let page = page?;
        fs::write_atomically(&directory.join(page.file_name()), &std::fs::read_to_string(page.path())?)
    })
}
