//! One entry of a build, as it was understood.

use runner::Invocation;

use crate::CompilerFamily;

#[derive(Clone, Debug)]
pub enum Entry {
    Command(BuildCommand),
    /// It runs no compiler, as `ln -s a b` does not.
    NotCompiler,
    NotCompared(NotCompared),
}

/// A command for a compiler driver.
#[derive(Clone, Debug)]
pub struct BuildCommand {
    /// Such as a source file, or a test and its line.
    pub name: String,
    pub invocation: Invocation,
    pub provenance: Provenance,
}

/// Where a command came from, which decides how far it is trusted and what its plan must show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Provenance {
    CommandLine,
    Database {
        source: Option<String>,
        compiler: CompilerFamily,
    },
    /// A test's command is planned as written: a missing file or a rejected flag may be what it tests.
    Test,
    /// A generated command, of which only a new error or deprecation is of interest.
    AcceptanceProbe,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NotCompared {
    pub reason: String,
    pub name: String,
}

impl Provenance {
    /// Whether the command is one of ours, and not a part of the user's build.
    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::Test | Self::AcceptanceProbe)
    }
}

impl BuildCommand {
    /// A command from our own command line, to be planned in the current directory.
    pub fn from_args(args: Vec<String>) -> Self {
        Self { name: "the command".into(), invocation: Invocation::new(args), provenance: Provenance::CommandLine }
    }

    pub fn is_from_database(&self) -> bool {
        matches!(self.provenance, Provenance::Database { .. })
    }

    /// The same command with its response files expanded, unless planning it could run a program that it names.
    pub fn expand_and_check(&self) -> Result<Self, NotCompared> {
        let Invocation { args, directory, variables } = &self.invocation;
        let directory = directory.as_deref().unwrap_or(".".as_ref());
        let expanded = crate::response::expand_response_files(args, directory).and_then(|expanded| {
            crate::hazards::check_for_hazards(&expanded.args, variables, directory)
                .map(|()| self.with_args(expanded.args))
        });
        expanded.map_err(|reason| NotCompared { reason, name: self.name.clone() })
    }

    /// The same command with other arguments.
    pub fn with_args(&self, args: Vec<String>) -> Self {
        Self { invocation: Invocation { args, ..self.invocation.clone() }, ..self.clone() }
    }
}
