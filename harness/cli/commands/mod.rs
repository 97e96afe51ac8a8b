//! The list of commands. Each has a file, with its arguments and a `run`.

mod bisect;
mod build_input;
mod builtin;
mod conformance;
mod diff;
mod explain;
pub mod filecheck;
mod fuzz;
mod github;
mod golden;
mod init;
mod laws;
pub mod lit;
mod manual;
mod merge;
mod probes;
mod profile;
mod record;
mod sysroot;

use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    Conformance(conformance::Arguments),
    Lit(Box<lit::Arguments>),
    Filecheck(filecheck::Arguments),
    Laws(laws::Arguments),
    Probes(probes::Arguments),
    Fuzz(Box<fuzz::Arguments>),
    Diff(diff::Arguments),
    Bisect(bisect::Arguments),
    Record(record::Arguments),
    Merge(merge::Arguments),
    Golden(golden::Arguments),
    Github(github::Arguments),
    Init(init::Arguments),
    Explain(explain::Arguments),
    Profile(profile::Arguments),
    Sysroot(sysroot::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    pub fn run_in_temp_root(self) -> anyhow::Result<Exit> {
        let starts_no_planning =
            matches!(self, Self::Lit(_) | Self::Record(_) | Self::Filecheck(_) | Self::Completions(_) | Self::Man(_));
        let _temp_root = (!starts_no_planning).then(runner::TempRoot::create).transpose()?;
        self.run()
    }

    fn run(self) -> anyhow::Result<Exit> {
        match self {
            Command::Conformance(arguments) => arguments.run(),
            Command::Lit(arguments) => arguments.run(),
            Command::Filecheck(arguments) => arguments.run(),
            Command::Laws(arguments) => arguments.run(),
            Command::Probes(arguments) => arguments.run(),
            Command::Fuzz(arguments) => arguments.run(),
            Command::Diff(arguments) => arguments.run(),
            Command::Bisect(arguments) => arguments.run(),
            Command::Record(arguments) => arguments.run(),
            Command::Merge(arguments) => arguments.run(),
            Command::Golden(arguments) => arguments.run(),
            Command::Github(arguments) => arguments.run(),
            Command::Init(arguments) => arguments.run(),
            Command::Explain(arguments) => arguments.run(),
            Command::Profile(arguments) => arguments.run(),
            Command::Sysroot(arguments) => arguments.run(),
            Command::Completions(arguments) => arguments.run(),
            Command::Man(arguments) => arguments.run(),
        }
    }
}
