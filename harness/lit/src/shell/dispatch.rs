//! Decides whether a command runs in process or as a program, and starts it.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use process::{Command, Sink, find_program};

use super::prefixes::Resolved;
use super::redirect::Redirections;
use super::{AbortReason, Shell, builtins};
use crate::tools::{self, Call, Output};

const LLVM_TOOLS: [&str; 4] = ["FileCheck", "count", "not", "split-file"];
/// The commands for which lit runs a Python script of its own.
const LIT_SCRIPTS: [&str; 2] = ["cat", "diff"];

impl Shell<'_> {
    /// The LLVM tool that `program` names, unless the suite has a script of that name, or gives a path that is absent.
    pub(super) fn identify_llvm_tool(&self, program: &OsStr) -> Option<&'static str> {
        let file_name = Path::new(program).file_name()?;
        let tool = LLVM_TOOLS.into_iter().find(|tool| file_name == *tool)?;
        if self.lit.is_none() {
            return (program == tool || tool == "not").then_some(tool);
        }
        let Some(path) = self.find_program(program) else { return (program == tool).then_some(tool) };
        let mut magic = [0; 2];
        let is_script =
            std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"#!";
        (!is_script).then_some(tool)
    }

    pub(super) fn find_program(&self, program: &OsStr) -> Option<PathBuf> {
        find_program(program, self.environment.get(OsStr::new("PATH"))?, &self.working_directory)
    }

    fn get_builtin_name<'w>(&self, resolved: &Resolved<'w>) -> Option<&'w str> {
        let Some(program) = resolved.words.first() else { return Some("env") };
        let is_builtin = |name: &&str| match self.lit {
            // LLVM's `not` program can start only other programs.
            Some(_) if resolved.has_external_not() => false,
            _ => tools::NAMES.contains(name) || builtins::NAMES.contains(name),
        };
        self.identify_llvm_tool(program).or_else(|| program.to_str().filter(is_builtin))
    }

    pub(super) fn may_run_in_process(&self, resolved: &Resolved) -> bool {
        self.get_builtin_name(resolved).is_some()
    }

    /// `None` leaves the command to a program, with `redirections` still usable.
    pub(super) fn run_in_process(
        &mut self,
        resolved: &Resolved,
        redirections: &mut Redirections,
    ) -> Result<Option<Output>, AbortReason> {
        let Some(name) = self.get_builtin_name(resolved) else { return Ok(None) };
        let environment = resolved.environment.as_ref().unwrap_or(&self.environment);
        let Some((_, arguments)) = resolved.words.split_first() else {
            return Ok(Some(builtins::print_environment(environment)));
        };
        if builtins::NAMES.contains(&name) {
            return self.run_builtin(name, arguments).map(Some);
        }
        // lit cannot start a program in a directory that does not exist, but runs these itself.
        if self.lit.is_some() && !["echo", "mkdir", "rm", ":"].contains(&name) && !self.working_directory.is_dir() {
            return Ok(None);
        }
        redirections.load_stdin_file().map_err(AbortReason::ShellError)?;
        let mut call = Call {
            arguments,
            working_directory: &self.working_directory,
            environment,
            stdin: &mut redirections.stdin,
            is_stderr_logged: matches!(redirections.stderr, Sink::Stderr),
            is_cancelled: &|| self.launcher.is_interrupted() || self.deadline.is_some_and(|end| Instant::now() > end),
            lints: Vec::new(),
        };
        let output = match self.lit {
            Some(_) => tools::run_as_lit(name, &mut call).map_err(AbortReason::Unresolved)?,
            None => tools::run(name, &mut call, self.state.umask.is_some()),
        };
        let lints = call.lints;
        self.transcript.lints.extend(lints);
        Ok(output)
    }

    pub(super) fn create_command(&self, resolved: &Resolved, redirections: &mut Redirections) -> Command {
        let mut environment = resolved.environment.as_ref().unwrap_or(&self.environment).clone();
        let mut words: Vec<OsString> = self.state.create_limit_wrapper();
        words.extend_from_slice(resolved.words);
        if let Some(lit) = self.lit.filter(|_| !resolved.has_external_not())
            && LIT_SCRIPTS.iter().any(|name| words[0] == *name)
        {
            let script = lit.package_directory.join("builtin_commands").join(&words[0]).with_extension("py");
            words.splice(..1, [lit.python.clone().into(), script.into()]);
            environment.insert("PYTHONPATH".into(), lit.package_directory.clone().into());
        }
        let argv0 = words.remove(0);
        // After `env -i`, the shell's own `PATH` still finds the program.
        let program = (!environment.contains_key(OsStr::new("PATH"))).then(|| self.find_program(&argv0)).flatten();
        Command {
            argv0: program.is_some().then(|| argv0.clone()),
            args: words,
            environment,
            working_directory: Some(self.working_directory.clone()),
            stdin: std::mem::take(&mut redirections.stdin),
            stdin_file: redirections.stdin_file.take(),
            stdout: redirections.stdout.clone(),
            stderr: redirections.stderr.clone(),
            umask: self.state.umask,
            timeout: self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())),
            confinement: self.driver.confinement.clone(),
            scope: self.dry_run_commands.is_none().then(|| self.scope.clone()),
            ..Command::new(program.unwrap_or(argv0.into()))
        }
    }
}
