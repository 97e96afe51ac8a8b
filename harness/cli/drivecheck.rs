//! The `drivecheck` program: picks a command and turns its result into an exit status.

mod arguments;
mod commands;
mod embedded;
mod exit;
mod help;
mod interrupt;
mod progress;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::FromArgMatches;

use commands::{filecheck, lit};

fn main() -> ExitCode {
    // FileCheck has its own syntax and starts once per RUN line, so it does not wait for the parser to be built.
    let arguments: Vec<_> = std::env::args_os().collect();
    match arguments.as_slice() {
        [name, rest @ ..] if Path::new(name).file_stem().is_some_and(filecheck::is_own_name) => {
            filecheck::run(rest).into()
        }
        [_, command, rest @ ..] if command == "filecheck" => filecheck::run(rest).into(),
        [name, rest @ ..] if Path::new(name).file_stem().is_some_and(lit::is_own_name) => {
            run(lit::create_command_line(rest))
        }
        [_, command, rest @ ..] if command == "lit" => run(lit::create_command_line(rest)),
        _ => run(arguments),
    }
}

fn run(arguments: Vec<OsString>) -> ExitCode {
    let matches = help::program().get_matches_from(arguments);
    let program = help::Program::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let result = program.command.run_in_temp_root().and_then(interrupt::fail_if_interrupted);
    result.map_or_else(exit::report_error, ExitCode::from)
}
