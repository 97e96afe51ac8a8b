//! The driver under test: what `--driver` names, and how it is run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use compare::{Installation, Masks, Purpose};
use plan::Plan;
use process::{Command, Confinement, Environment, Launcher, find_program, is_executable};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::reference::{self, InProcess};
use crate::{Failure, Identity, Output, environment};

pub struct DriverUnderTest {
    name: String,
    command: Vec<String>,
    environment: Environment,
    launcher: Arc<Launcher>,
    timeout: Duration,
    temp_dir: TempDir,
    confinement: Arc<Confinement>,
    identity: OnceLock<Identity>,
    pub(crate) release_override: Option<u32>,
    pub(crate) links_clang_library: OnceLock<bool>,
    pub(crate) health: OnceLock<crate::health::Health>,
    /// The reference, if it plans in this process.
    in_process: Option<InProcess>,
}

/// The arguments, directory and variables of one run of a driver.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Invocation {
    pub args: Vec<String>,
    /// Where the driver starts; our own directory if absent.
    pub directory: Option<PathBuf>,
    /// Variables on top of the scrubbed environment.
    pub variables: Vec<(String, String)>,
}

#[derive(Debug, thiserror::Error)]
pub enum DriverError {
    #[error("the driver `{0}` is not a command: it is empty, or a quote is never closed")]
    Malformed(String),
    #[error("the driver `{0}` does not exist: it is neither a file nor a name on PATH")]
    Missing(String),
    #[error("the driver `{name}` {cause}")]
    Unusable { name: String, cause: Failure },
    #[error("the reference driver is missing: {} should be installed beside this program", .0.display())]
    NoReference(PathBuf),
    #[error("REFCC_PROFILE: {0}")]
    Profile(#[from] execute::SettingsError),
    #[error("cannot prepare to run the driver: {0}")]
    System(#[from] std::io::Error),
}

impl Invocation {
    pub fn new<T: Into<String>>(args: impl IntoIterator<Item = T>) -> Self {
        Self { args: args.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub fn in_directory(self, directory: impl Into<PathBuf>) -> Self {
        Self { directory: Some(directory.into()), ..self }
    }
}

impl DriverUnderTest {
    /// The name of our own driver.
    pub const REFERENCE: &str = "reference";
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
    const MAX_OUTPUT_BYTES: usize = 32 << 20;

    /// `name` is `reference`, `reference-NN`, a path, a name on `PATH`, or a command in a shell's quoting.
    pub fn open(name: &str, launcher: Arc<Launcher>) -> Result<Self, DriverError> {
        let reference = Self::parse_reference_name(name);
        let command = if reference.is_some() { vec![reference::find_refcc()?] } else { resolve_command(name)? };
        let temp_dir = tempfile::Builder::new().prefix("drivecheck-").tempdir()?;
        let mut environment = environment::scrub_environment(std::env::vars_os(), temp_dir.path());
        if let Some(Some(release)) = reference {
            environment.insert("REFCC_PROFILE".into(), format!("clang-{}", release.major()).into());
        }
        Ok(Self {
            name: name.to_owned(),
            in_process: reference.map(|_| InProcess::new(&command[0], &environment)).transpose()?,
            command,
            environment,
            launcher,
            timeout: Self::DEFAULT_TIMEOUT,
            confinement: Arc::new(Confinement::new(crate::TempRoot::get_path().unwrap_or(temp_dir.path()))?),
            temp_dir,
            identity: OnceLock::new(),
            release_override: None,
            links_clang_library: OnceLock::new(),
            health: OnceLock::new(),
        })
    }

    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Overrides the upstream release that the driver's banner and options show.
    pub fn with_release(self, release_override: Option<u32>) -> Self {
        Self { release_override, ..self }
    }

    /// Makes the reference stand in for the installation that `profile` describes.
    pub fn with_profile(mut self, profile: &driver::Profile) -> Result<Self, DriverError> {
        let path = self.temp_dir().join("profile.toml");
        std::fs::write(&path, profile.to_string())?;
        self.environment.insert("REFCC_PROFILE".into(), path.into());
        Ok(Self { in_process: Some(InProcess::new(&self.command[0], &self.environment)?), ..self })
    }

    /// With `true`, the reference too gets a process for each plan, and so a timeout.
    pub fn with_isolation(self, is_isolated: bool) -> Self {
        Self { in_process: self.in_process.filter(|_| !is_isolated), ..self }
    }

    /// The driver as the user named it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_reference(&self) -> bool {
        Self::parse_reference_name(&self.name).is_some()
    }

    /// `Some(None)` for `reference`, `Some(Some(release))` for `reference-NN`, and `None` for any other driver.
    pub fn parse_reference_name(name: &str) -> Option<Option<driver::Release>> {
        match name.strip_prefix(Self::REFERENCE)? {
            "" => Some(None),
            suffix => driver::Release::from_major(suffix.strip_prefix('-')?.parse().ok()?).map(Some),
        }
    }

    /// The program's absolute path, then any arguments that belong to it.
    pub fn command(&self) -> &[String] {
        &self.command
    }

    /// All the variables that the driver sees.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn launcher(&self) -> &Arc<Launcher> {
        &self.launcher
    }

    /// The driver's `TMPDIR`, which is removed with the driver.
    pub fn temp_dir(&self) -> &Path {
        self.temp_dir.path()
    }

    /// Keeps a process from writing outside the run's temporary directory. Every command for the driver has it.
    pub fn confinement(&self) -> &Arc<Confinement> {
        &self.confinement
    }

    /// The version and directories, which are queried on first use.
    pub fn identity(&self) -> &Identity {
        self.identity.get_or_init(|| Identity::query(self))
    }

    /// The process that runs `invocation`, for callers that trace it.
    pub fn create_command(&self, invocation: &Invocation) -> Command {
        let mut environment = self.environment.clone();
        environment.extend(invocation.variables.iter().map(|(name, value)| (name.into(), value.into())));
        Command {
            args: self.command[1..].iter().chain(&invocation.args).map(Into::into).collect(),
            environment,
            working_directory: invocation.directory.clone(),
            timeout: Some(self.timeout),
            confinement: Some(self.confinement.clone()),
            output_limit: Self::MAX_OUTPUT_BYTES,
            ..Command::new(&self.command[0])
        }
    }

    /// Runs the driver with exactly these arguments.
    pub fn run(&self, invocation: &Invocation) -> Result<Output, Failure> {
        Output::from_outcome(self.launcher.run(&self.create_command(invocation)))
    }

    /// As `plan`, for a run of one command. If the plan shows the identity, two queries are saved.
    pub fn plan_and_identify(&self, invocation: &Invocation) -> Result<Plan, Failure> {
        let plan = self.plan(invocation)?;
        let identity = Identity::from_plan(&plan, invocation);
        let resolve = |program: &str| Path::new(program).canonicalize().ok();
        let is_frontend = plan.jobs.first().is_some_and(|job| resolve(&job.program) == resolve(&self.command[0]));
        if let Some(identity) = identity.filter(|_| self.command.len() == 1 && is_frontend) {
            let _ = self.identity.set(identity);
        }
        Ok(plan)
    }

    /// Runs the driver with `-###` before the arguments.
    pub fn plan(&self, invocation: &Invocation) -> Result<Plan, Failure> {
        if self.launcher.is_interrupted() {
            return Err(Failure::Interrupted);
        }
        match &self.in_process {
            Some(reference) => reference.dry_run(invocation)?.into_plan(),
            None => self
                .run(&Invocation { args: crate::add_dry_run_flag(&invocation.args), ..invocation.clone() })?
                .into_plan(),
        }
    }
}

/// Masks for the directories of all `drivers`, so that a user's path into one of them stays equal in every plan.
pub fn create_masks(drivers: &[&DriverUnderTest], purpose: Purpose) -> Masks {
    let describe = |driver: &&DriverUnderTest| {
        let search_path =
            driver.environment.get(std::ffi::OsStr::new("PATH")).into_iter().flat_map(std::env::split_paths);
        Installation {
            installed_dir: driver.identity().installed_dir.clone(),
            resource_dir: driver.identity().resource_dir.clone(),
            temp_dir: driver.temp_dir().to_owned(),
            search_path: search_path.map(|path| path.display().to_string()).collect(),
        }
    };
    Masks::new(&drivers.par_iter().map(describe).collect::<Vec<_>>(), purpose)
}

fn resolve_command(name: &str) -> Result<Vec<String>, DriverError> {
    let here = std::env::current_dir()?;
    // A path with spaces needs no second layer of quotes.
    let whole = here.join(name).is_file().then(|| vec![name.to_owned()]);
    let arguments = whole.or_else(|| shlex::split(name)).filter(|arguments| !arguments.is_empty());
    let mut arguments = arguments.ok_or_else(|| DriverError::Malformed(name.to_owned()))?;
    let program = find_program(&arguments[0], &std::env::var_os("PATH").unwrap_or_default(), &here)
        .or_else(|| Some(here.join(&arguments[0])).filter(|path| path.is_file()))
        .ok_or_else(|| DriverError::Missing(arguments[0].clone()))?;
    if !is_executable(&program) {
        let cause = Failure::NotStarted(format!("{} is not an executable file", program.display()));
        return Err(DriverError::Unusable { name: name.to_owned(), cause });
    }
    arguments[0] = program.to_string_lossy().into_owned();
    // The driver starts in other directories, where the `wrap.sh` of `sh wrap.sh` must still be found.
    for argument in arguments.iter_mut().skip(1).filter(|argument| !argument.starts_with('-')) {
        let path = here.join(&*argument);
        if path.is_file() {
            *argument = path.to_string_lossy().into_owned();
        }
    }
    Ok(arguments)
}
