//! The released interface: commands, flags, report structure, finding sentences and stored files.
//!
//! `DRIVECHECK_PROGRAMS=DIRECTORY` runs these tests on another build. `DRIVECHECK_BLESS=1` rewrites the snapshots.

mod sentences;
mod snapshots;
mod stored;

use std::path::{Path, PathBuf};

use crate::project::{PROGRAM, Project};

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/cli/tests/commands/released").join(name)
}

fn get_program_path(name: &str) -> PathBuf {
    match std::env::var_os("DRIVECHECK_PROGRAMS") {
        Some(directory) => Path::new(&directory).join(name),
        None => Path::new(PROGRAM).with_file_name(name),
    }
}

/// A shell script that runs `prelude` and then the reference.
fn format_wrapper(prelude: &str) -> String {
    format!("{prelude}\nexec '{}' \"$@\"\n", get_program_path("refcc").display())
}

/// Runs `drivecheck` in `project`, asserts the exit status, and returns standard output.
#[track_caller]
fn run_drivecheck(project: &Project, arguments: &str, expected_status: i32) -> String {
    let command = duct::cmd(get_program_path("drivecheck"), shlex::split(arguments).unwrap());
    let output = command.dir(project.0.path()).env_remove("CI").stdout_capture().stderr_capture().unchecked();
    let output = output.run().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.status.code(), Some(expected_status), "drivecheck {arguments}\n{stdout}{stderr}");
    stdout.into_owned()
}
