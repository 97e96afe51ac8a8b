//! The arguments that name the commands for `diff` and `bisect`.

use std::path::PathBuf;

use build::{BuildCommand, Database, Entry};
use conform::diff::{Commands, Depth};
use process::Launcher;

#[derive(clap::Args)]
pub struct BuildInput {
    /// Compare the compiles and links of this configured CMake, Meson or Ninja directory
    #[arg(long, value_name = "DIRECTORY")]
    build: Option<PathBuf>,
    /// Compare every entry of this compilation database
    #[arg(long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// Also compare predefined macros, module flags, function attributes and the severity of each warning
    #[arg(long)]
    deep: bool,
    /// Compare only the plans: compile no empty file, search for no remedy, and with --corpus try no further options
    #[arg(long, conflicts_with = "deep")]
    plan_only: bool,
    /// Compare this one command
    #[arg(last = true)]
    args: Vec<String>,
}

impl BuildInput {
    pub fn read_commands(&self, launcher: &Launcher) -> anyhow::Result<Commands> {
        Ok(match (&self.build, &self.compile_commands) {
            (Some(directory), _) => Commands::Database(Database::from_build_directory(directory, launcher)?),
            (None, Some(path)) => Commands::Database(Database::open(path)?),
            (None, None) => Commands::List(vec![Entry::Command(BuildCommand::from_args(self.args.clone()))]),
        })
    }

    pub fn get_depth(&self) -> Depth {
        match (self.deep, self.plan_only) {
            (true, _) => Depth::Deep,
            (false, true) => Depth::Plan,
            (false, false) => Depth::Frontend,
        }
    }

    pub fn format_description(&self) -> String {
        let path = self.build.as_ref().or(self.compile_commands.as_ref());
        path.map_or_else(|| plan::shell::join(&self.args), |path| path.display().to_string())
    }
}
