//! The commands that change the shell itself.

use std::ffi::OsString;
use std::path::PathBuf;

use process::Environment;

use super::{AbortReason, Shell, prefixes};
use crate::tools::Output;

pub const NAMES: [&str; 6] = ["cd", "pushd", "popd", "export", "umask", "ulimit"];

#[derive(Default)]
pub struct State {
    directory_stack: Vec<PathBuf>,
    pub umask: Option<u32>,
    /// The `ulimit` commands so far, in the syntax of `sh`.
    limits: String,
}

impl State {
    /// The words that start a program under the limits, if any are set.
    pub fn create_limit_wrapper(&self) -> Vec<OsString> {
        if self.limits.is_empty() {
            return Vec::new();
        }
        ["/bin/sh", "-c", &format!("{}exec \"$@\"", self.limits), "sh"].map(Into::into).into()
    }
}

impl Shell<'_> {
    pub(super) fn run_builtin(&mut self, name: &str, arguments: &[OsString]) -> Result<Output, AbortReason> {
        let result = match (name, arguments) {
            ("cd", [directory]) => self.change_directory(directory).map(drop),
            ("pushd", [directory]) => {
                self.change_directory(directory).map(|previous| self.state.directory_stack.push(previous))
            }
            ("popd", []) => self
                .state
                .directory_stack
                .pop()
                .map(|directory| self.working_directory = directory)
                .ok_or("the directory stack is empty".into()),
            ("export", [_, ..]) => prefixes::update_environment(&mut self.environment, arguments)
                .is_empty()
                .then_some(())
                .ok_or("expected NAME=VALUE".into()),
            ("umask", [mask]) => u32::from_str_radix(&mask.to_string_lossy(), 8)
                .map(|mask| self.state.umask = Some(mask))
                .map_err(|error| error.to_string()),
            ("ulimit", [flag, value]) => self.set_limit(&flag.to_string_lossy(), &value.to_string_lossy()),
            _ => Err("wrong number of arguments".into()),
        };
        match result {
            Err(cause) if self.lit.is_some() => Err(AbortReason::ShellError(format!("{name}: {cause}"))),
            result => Ok(Output::from_errors(name, result.err().as_slice())),
        }
    }

    /// Returns the directory that it leaves.
    fn change_directory(&mut self, directory: &OsString) -> Result<PathBuf, String> {
        let path = self.working_directory.join(directory);
        let path =
            if directory.as_encoded_bytes().starts_with(b"/") { path } else { path.canonicalize().unwrap_or(path) };
        // lit reports a missing directory only when it next starts a program.
        if self.lit.is_none() && !path.is_dir() {
            return Err(format!("{} is not a directory", path.display()));
        }
        Ok(std::mem::replace(&mut self.working_directory, path))
    }

    fn set_limit(&mut self, flag: &str, value: &str) -> Result<(), String> {
        if !["-v", "-n", "-s", "-f"].contains(&flag) || (value != "unlimited" && value.parse::<u64>().is_err()) {
            return Err("expected -v, -n, -s or -f, then a number or `unlimited`".into());
        }
        self.state.limits += &format!("ulimit -S {flag} {value} && ");
        Ok(())
    }
}

pub fn print_environment(environment: &Environment) -> Output {
    Output::from_stdout(
        environment
            .iter()
            .flat_map(|(name, value)| [name.as_encoded_bytes(), b"=", value.as_encoded_bytes(), b"\n"].concat())
            .collect(),
    )
}
