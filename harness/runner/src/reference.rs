//! Our own driver, which plans without a process of its own.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use driver::Profile;
use host::{Disk, Snapshot};
use process::Environment;

use super::{DriverError, Failure, Invocation, Output};

/// A view is then dropped, since random triples make it grow for ever.
const MAX_PLANS_PER_VIEW: usize = 2_000;
const MAX_IDLE_VIEWS: usize = 64;

pub struct InProcess {
    program: String,
    profile: Profile,
    variables: BTreeMap<String, String>,
    /// The most recently used is last.
    idle_views: Mutex<Vec<View>>,
}

/// The disk as one kind of invocation has seen it. The harness makes each file before a command names it, and never
/// changes one, so cached results stay valid.
struct View {
    directory: Option<PathBuf>,
    variables: Vec<(String, String)>,
    host: Snapshot<Disk>,
    plans: usize,
}

/// The path of `refcc`.
pub fn find_refcc() -> Result<String, DriverError> {
    let this = std::env::current_exe()?;
    // Cargo puts a test's program in `deps`, one directory below the package's programs.
    let directory = this.ancestors().skip(1).find(|directory| !directory.ends_with("deps")).unwrap_or(&this);
    let refcc = directory.join("refcc").with_extension(std::env::consts::EXE_EXTENSION);
    if refcc.is_file() { Ok(refcc.to_string_lossy().into_owned()) } else { Err(DriverError::NoReference(refcc)) }
}

impl InProcess {
    /// Takes the settings that `refcc` would start with.
    pub fn new(program: &str, environment: &Environment) -> Result<Self, DriverError> {
        let variables =
            environment.iter().map(|(name, value)| (name.display().to_string(), value.display().to_string()));
        let variables: BTreeMap<_, _> = variables.collect();
        let compiler = execute::Compiler::from_environment(&Disk::at(".", variables.clone()), || program.to_owned())?;
        Ok(Self { program: program.to_owned(), profile: compiler.profile, variables, idle_views: Mutex::default() })
    }

    /// What `refcc -###` would print, so that it is judged from its text like any driver.
    pub fn dry_run(&self, invocation: &Invocation) -> Result<Output, Failure> {
        let argv = [&[self.program.clone(), "-###".into()], invocation.args.as_slice()].concat();
        let view = self.acquire_view(invocation)?;
        let result = catch_unwind(AssertUnwindSafe(|| driver::plan(&argv, &view.host, &self.profile)));
        self.release_view(View { plans: view.plans + 1, ..view });
        match result {
            Ok(Ok(plan)) => Ok(Output { status: plan.status, stderr: plan.stderr(), stdout: plan.stdout }),
            Ok(Err(refusal)) => Err(Failure::Refused(refusal.what().to_owned())),
            Err(panic) => {
                let stderr =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                Err(Failure::Crashed { how: "panicked".into(), stderr: stderr.unwrap_or_default().to_owned() })
            }
        }
    }

    fn acquire_view(&self, Invocation { directory, variables, .. }: &Invocation) -> Result<View, Failure> {
        let mut idle = self.lock_idle_views();
        if let Some(index) = idle.iter().rposition(|view| view.directory == *directory && view.variables == *variables)
        {
            return Ok(idle.remove(index));
        }
        drop(idle);
        let real_directory = directory.as_deref().unwrap_or(".".as_ref()).canonicalize();
        let real_directory = real_directory.map_err(|error| Failure::NotStarted(error.to_string()))?;
        let disk = Disk::at(real_directory, self.variables.clone().into_iter().chain(variables.clone()).collect());
        Ok(View { directory: directory.clone(), variables: variables.clone(), host: Snapshot::of(disk), plans: 0 })
    }

    fn release_view(&self, view: View) {
        let mut idle = self.lock_idle_views();
        if idle.len() == MAX_IDLE_VIEWS {
            idle.remove(0);
        }
        idle.extend((view.plans < MAX_PLANS_PER_VIEW).then_some(view));
    }

    fn lock_idle_views(&self) -> MutexGuard<'_, Vec<View>> {
        self.idle_views.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
