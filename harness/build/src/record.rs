//! Traces a real build, and keeps its compiler and link commands.

use std::path::Path;

use options::Opt;
use process::{Command, Execution, Launcher, Status, TracingDenied};

use crate::entry::StoredEntry;
use crate::launcher::is_compiler_cache;
use crate::program::{Program, classify_program, normalize_name};
use crate::response::expand_response_files;

pub struct Recording {
    /// How the build ended.
    pub status: Status,
    entries: Vec<StoredEntry>,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error(transparent)]
    TracingDenied(#[from] TracingDenied),
    #[error("the build could not start: {0}")]
    NotStarted(String),
}

/// The variables that clang's driver reads, besides those that end in `_DEPLOYMENT_TARGET` or `_INCLUDE_PATH`.
const DRIVER_VARIABLES: &str = "CPATH LIBRARY_PATH COMPILER_PATH SDKROOT SOURCE_DATE_EPOCH CCC_OVERRIDE_OPTIONS CL _CL_ INCLUDE \
    EXTERNAL_INCLUDE LIB VCToolsInstallDir VCINSTALLDIR ROCM_PATH HIP_PATH HIP_DEVICE_LIB_PATH CONDA_BUILD_SYSROOT OBJECT_MODE \
    CLANG_NO_DEFAULT_CONFIG CLANG_MODULE_CACHE_PATH RC_DEBUG_OPTIONS RC_DEBUG_PREFIX_MAP SCE_ORBIS_SDK_DIR SCE_PROSPERO_SDK_DIR";

/// Runs `build` with our own standard streams.
pub fn record_build(launcher: &Launcher, build: &Command) -> Result<Recording, RecordError> {
    // For each execution, whether it is a recorded command or descends from one, as `cc1` and `ld` do.
    let (mut entries, mut is_covered) = (Vec::new(), Vec::<bool>::new());
    let status = launcher.trace_executions_in_foreground(build, |execution| {
        let has_covered_parent = execution.parent_index.is_some_and(|index| is_covered[index]);
        let is_compiler = !has_covered_parent && is_compiler_execution(&execution);
        entries.extend(is_compiler.then(|| create_entry(&execution)).flatten());
        is_covered.push(has_covered_parent || is_compiler);
    })?;
    match status {
        Status::NotStarted(cause) => Err(RecordError::NotStarted(cause)),
        status => Ok(Recording { status, entries }),
    }
}

impl Recording {
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// A compilation database.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.entries).expect("every path in an entry is UTF-8") + "\n"
    }
}

fn is_compiler_execution(execution: &Execution) -> bool {
    let names: Vec<_> = execution.argv.iter().take(2).map(|name| name.to_string_lossy()).collect();
    let is_compiler = |name: &str| matches!(classify_program(name), Program::Compiler { .. });
    match names.as_slice() {
        [launcher, compiler] if is_compiler_cache(launcher) || normalize_name(launcher) == "zig" => {
            is_compiler(compiler)
        }
        [name, ..] => is_compiler(name),
        [] => false,
    }
}

/// `None` for a query such as `cc --version`, which has no input.
fn create_entry(execution: &Execution) -> Option<StoredEntry> {
    let argv: Vec<_> = execution.argv.iter().map(|arg| arg.to_string_lossy().into_owned()).collect();
    let compiler_index = usize::from(!matches!(classify_program(&argv[0]), Program::Compiler { .. }));
    let (programs, args) = argv.split_at(compiler_index + 1);
    // Builds delete their response files.
    let args = expand_response_files(args, &execution.working_directory)
        .map_or_else(|_| args.to_vec(), |expanded| expanded.args);
    let Program::Compiler { implied_args, .. } = classify_program(&programs[compiler_index]) else { return None };
    let parsed = crate::parse_each(&[implied_args, args.clone()].concat());
    let is_input = |arg: &options::Arg| arg.is([Opt::INPUT, Opt::_DASH_DASH, Opt::_SLASH_Tc, Opt::_SLASH_Tp]);
    let inputs = parsed.iter().filter(|(arg, _)| is_input(arg)).flat_map(|(arg, _)| arg.values());
    let file = inputs
        .filter(|input| !["-", "/dev/null"].contains(&input.as_str()))
        .min_by_key(|input| !crate::interpreter::is_c_family_source(input))?;
    let variables = execution.environment.iter().filter_map(|(name, value)| {
        let name = name.to_str().filter(|name| is_driver_variable(name))?;
        Some(format!("{name}={}", value.to_string_lossy()))
    });
    // Other readers of a database reject unknown keys, so the variables go into the command.
    let mut arguments: Vec<_> = variables.collect();
    if !arguments.is_empty() {
        arguments.insert(0, "env".into());
    }
    arguments.extend(programs[compiler_index..].iter().cloned().chain(args));
    Some(StoredEntry {
        directory: Some(Path::new(&*execution.working_directory.to_string_lossy()).to_owned()),
        file: Some(file.clone()),
        output: parsed.iter().rfind(|(arg, _)| arg.is(Opt::o)).map(|(arg, _)| arg.value().to_owned()),
        command: None,
        arguments: Some(arguments),
    })
}

fn is_driver_variable(name: &str) -> bool {
    name.ends_with("_DEPLOYMENT_TARGET")
        || name.ends_with("_INCLUDE_PATH")
        || DRIVER_VARIABLES.split(' ').any(|known| known == name)
}
