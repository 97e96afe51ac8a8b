//! Proves that a driver plans a trivial compile, and whether it is clang itself or a wrapper.

use std::path::Path;

use plan::{Plan, Severity};

use crate::{DriverError, DriverUnderTest, Failure, Invocation, Output};

/// What came of planning a trivial compile.
pub(crate) struct Health {
    failure: Option<Failure>,
    is_clang_itself: bool,
}

const SOURCE_NAME: &str = "drivecheck-probe.c";
/// A clang that is linked against its shared library is smaller than this.
const MAX_DYNAMIC_CLANG_BYTES: u64 = 2 << 20;

/// A shortcut past the trace for most installations: no wrapper needs clang's library.
fn links_clang_library(program: &str) -> bool {
    let is_small = Path::new(program).metadata().is_ok_and(|metadata| metadata.len() < MAX_DYNAMIC_CLANG_BYTES);
    is_small
        && std::fs::read(program).is_ok_and(|bytes| {
            bytes.starts_with(b"\x7fELF") && memchr::memmem::find(&bytes, b"\0libclang-cpp.so").is_some()
        })
}

impl DriverUnderTest {
    /// Fails unless the driver plans a compile of a C file without an error, as clang does.
    pub fn check_health(&self) -> Result<(), DriverError> {
        let unusable = |cause: &Failure| DriverError::Unusable { name: self.name().into(), cause: cause.clone() };
        self.get_health().failure.as_ref().map(unusable).map_or(Ok(()), Err)
    }

    /// Whether the program is proven to be the driver: it names itself as the frontend, and starts no other program.
    pub fn is_clang_itself(&self) -> bool {
        self.is_reference() || self.get_health().is_clang_itself
    }

    /// Whether the program may be a wrapper that writes a command's outputs even under `-###`, as ccache does.
    pub fn may_write_outputs(&self) -> bool {
        !*self.links_clang_library.get_or_init(|| self.command().len() == 1 && links_clang_library(&self.command()[0]))
            && !self.is_clang_itself()
    }

    fn get_health(&self) -> &Health {
        self.health.get_or_init(|| match self.plan_trivial_compile() {
            Ok((plan, is_one_process)) => {
                let resolve = |program: &str| Path::new(program).canonicalize().ok();
                let is_frontend = resolve(&plan.jobs[0].program) == resolve(&self.command()[0]);
                Health { failure: None, is_clang_itself: is_one_process && is_frontend }
            }
            Err(failure) => Health { failure: Some(failure), is_clang_itself: false },
        })
    }

    /// Also returns whether a trace showed that the program executed no other.
    fn plan_trivial_compile(&self) -> Result<(Plan, bool), Failure> {
        std::fs::write(self.temp_dir().join(SOURCE_NAME), "")
            .map_err(|error| Failure::NotStarted(error.to_string()))?;
        let invocation = Invocation::new(["-c", SOURCE_NAME]).in_directory(self.temp_dir());
        let command =
            self.create_command(&Invocation { args: crate::add_dry_run_flag(&invocation.args), ..invocation.clone() });
        let (plan, is_one_process) = match (!self.is_reference()).then(|| self.launcher().trace_executions(&command)) {
            Some(Ok(trace)) => {
                let is_one_process = trace.executions.len() == 1;
                (Output::from_outcome(trace.outcome)?.into_plan()?, is_one_process)
            }
            Some(Err(_)) | None => (self.plan(&invocation)?, false),
        };
        if let Some(error) = plan.diagnostics().find(|diagnostic| diagnostic.severity >= Severity::Error) {
            return Err(Failure::RejectsTrivialCompile(error.text.clone()));
        }
        match plan.status {
            _ if !compare::reads_file(&plan, SOURCE_NAME) => Err(Failure::NoPlan),
            0 => Ok((plan, is_one_process)),
            status => Err(Failure::RejectsTrivialCompile(format!("exit status {status}"))),
        }
    }
}
