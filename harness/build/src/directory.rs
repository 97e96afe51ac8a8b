//! Reads the compiles and links of a configured build directory, without building it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fs::FileError;
use process::{Command, Confinement, Launcher, Status};

use crate::{Database, cmake_makefiles};

const NINJA_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_NINJA_OUTPUT_BYTES: usize = 1 << 30;

impl Database {
    /// `directory` was configured by CMake or Meson, or holds a `build.ninja` or a compilation database.
    pub fn from_build_directory(directory: &Path, launcher: &Launcher) -> Result<Self, FileError> {
        let directory = directory.canonicalize().map_err(|error| FileError::new(directory, error))?;
        let (ninja_file, target_list) = (directory.join("build.ninja"), directory.join(cmake_makefiles::TARGET_LIST));
        if ninja_file.is_file() {
            let json = list_ninja_commands(&directory, launcher).map_err(|cause| FileError::new(&ninja_file, cause))?;
            Self::from_json(ninja_file, &json)
        } else if target_list.is_file() && directory.join("Makefile").is_file() {
            let json = serde_json::to_vec(&cmake_makefiles::read_entries(&directory)?);
            Self::from_json(target_list.clone(), &json.map_err(|error| FileError::new(&target_list, error))?)
        } else if directory.join(Self::FILE_NAME).is_file() {
            Self::open(&directory)
        } else {
            let cause = "this is not a configured CMake, Meson or Ninja build directory; for any other build, run \
                         `drivecheck record --out commands.json -- make` and pass the file to --compile-commands";
            Err(FileError::new(&directory, cause))
        }
    }
}

/// `-t compdb` only reads the manifest, and `-x` expands the response files that a build would write.
fn list_ninja_commands(directory: &Path, launcher: &Launcher) -> Result<Vec<u8>, String> {
    let temp_dir = tempfile::tempdir().map_err(|error| error.to_string())?;
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut programs = ["ninja", "ninja-build"]
        .into_iter()
        .filter_map(|name| process::find_program(name, &search_path, Path::new(".")));
    let outcome = launcher.run(&Command {
        args: ["-t", "compdb", "-x"].map(Into::into).into(),
        environment: std::env::vars_os().collect(),
        working_directory: Some(directory.to_owned()),
        timeout: Some(NINJA_TIMEOUT),
        output_limit: MAX_NINJA_OUTPUT_BYTES,
        confinement: Some(Arc::new(Confinement::new(temp_dir.path()).map_err(|error| error.to_string())?)),
        ..Command::new(programs.next().ok_or("reading it needs `ninja`, which is not on PATH")?)
    });
    match outcome.status {
        Status::Exited(0) => Ok(outcome.stdout),
        status => Err(format!("`ninja -t compdb` {status}: {}", String::from_utf8_lossy(&outcome.stderr).trim())),
    }
}
