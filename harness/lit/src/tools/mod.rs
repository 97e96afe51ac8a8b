//! The programs that run in process, so that no LLVM tool need be installed and none need start.

mod diff;
mod files;
mod job_directive;
mod jobs;
mod lit_builtins;
mod split_file;
mod text;

use std::ffi::{OsStr, OsString};
use std::path::Path;

use process::Environment;

pub use lit_builtins::{is_portable_echo, run_as_lit};

/// The commands that `run` may handle, besides LLVM's tools.
pub const NAMES: [&str; 11] =
    [":", "@echo", "cat", "check-jobs", "diff", "echo", "false", "mkdir", "rm", "touch", "true"];

pub struct Call<'a> {
    pub arguments: &'a [OsString],
    pub working_directory: &'a Path,
    pub environment: &'a Environment,
    pub stdin: &'a mut Vec<u8>,
    /// Its errors go to the test's log, not to another command.
    pub is_stderr_logged: bool,
    /// Polled by a command that can run for long.
    pub is_cancelled: &'a dyn Fn() -> bool,
    /// Filled with the check lines that check nothing.
    pub lints: Vec<String>,
}

#[derive(Default)]
pub struct Output {
    pub status: u8,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

type ToolResult = Result<Output, String>;

/// `None` leaves the command to the program of that name.
pub fn run(name: &str, call: &mut Call, has_umask: bool) -> Option<Output> {
    let done = match name {
        "FileCheck" => Ok(run_filecheck(call)),
        "check-jobs" => jobs::check(call),
        "split-file" => split_file::split(call),
        "diff" => diff::diff(call),
        "count" => text::count(call),
        "echo" | "@echo" => Ok(text::echo(call.arguments)),
        "cat" => text::cat(call)?,
        "mkdir" if !has_umask => files::create_directories(call)?,
        "touch" if !has_umask => files::touch(call)?,
        "rm" => files::remove(call)?,
        ":" | "true" => Ok(Output::default()),
        "false" => Ok(Output { status: 1, ..Output::default() }),
        _ => return None,
    };
    Some(done.unwrap_or_else(|cause| Output::from_errors(name, &[cause])))
}

impl Output {
    pub fn from_stdout(stdout: Vec<u8>) -> Self {
        Output { stdout, ..Output::default() }
    }

    /// A success if `errors` is empty.
    pub fn from_errors(program: &str, errors: &[String]) -> Self {
        let stderr: String = errors.iter().map(|error| format!("{program}: error: {error}\n")).collect();
        Output { status: (!errors.is_empty()).into(), stdout: Vec::new(), stderr: stderr.into() }
    }
}

impl Call<'_> {
    /// `-` is the standard input.
    fn read(&mut self, name: &OsStr) -> Result<Vec<u8>, String> {
        if name == "-" || name == "/dev/stdin" {
            Ok(std::mem::take(self.stdin))
        } else {
            read_file(&self.working_directory.join(name))
        }
    }
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = std::fs::File::open(path).and_then(|file| filecheck::read_limited(&file, file.metadata()?.len()));
    bytes.map_err(format_path_error(path))
}

pub fn format_path_error(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}

fn run_filecheck(call: &mut Call) -> Output {
    let extra_options = call.environment.get(OsStr::new("FILECHECK_OPTS")).map(|value| value.to_string_lossy());
    let report = filecheck::run(filecheck::Invocation {
        arguments: call.arguments,
        extra_options: &extra_options.unwrap_or_default(),
        working_directory: call.working_directory,
        is_cancelled: call.is_cancelled,
        stdin: &mut || Ok(std::mem::take(call.stdin)),
        color: false,
        concise: call.is_stderr_logged,
    });
    call.lints.extend(report.lints.iter().map(ToString::to_string));
    Output { status: report.status, stdout: report.stdout, stderr: report.stderr }
}
