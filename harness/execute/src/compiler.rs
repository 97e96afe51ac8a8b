//! What does the `-cc1` work: the clang that a profile describes, or the frontend slice.

use std::io::{self, Write};
use std::path::Path;

use driver::{Profile, ProfileError, Release};
use frontend::{Destination, Dialect, Product};
use host::Host;
use plan::Refusal;

use crate::write_stderr;

pub struct Compiler {
    pub profile: Profile,
    /// The slice's dialect, if there is no real clang.
    slice: Option<Dialect>,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("{0}: cannot read the profile: {1}")]
    Read(String, io::Error),
    #[error("{0}: the profile is empty; did `drivecheck profile` fail?")]
    Empty(String),
    #[error("{0}: {1}")]
    Parse(String, ProfileError),
}

impl Compiler {
    /// Follows `REFCC_PROFILE`. `executable` gives the path of `refcc` itself.
    pub fn from_environment(host: &dyn Host, executable: impl FnOnce() -> String) -> Result<Self, SettingsError> {
        let dialect = match host.variable("REFCC_PROFILE").unwrap_or_default() {
            name if name.is_empty() => Dialect::Clang22,
            name if name == "clang-4" => Dialect::Clang4,
            name if let Some(release) =
                name.strip_prefix("clang-").and_then(|major| Release::from_major(major.parse().ok()?)) =>
            {
                return Ok(Self {
                    profile: Profile::upstream(release, &executable()),
                    slice: Some(Dialect::for_release(release)),
                });
            }
            file => {
                let bytes = host.read(&file).map_err(|error| SettingsError::Read(file.clone(), error))?;
                if bytes.trim_ascii().is_empty() {
                    return Err(SettingsError::Empty(file));
                }
                let profile = Profile::parse(&String::from_utf8_lossy(&bytes))
                    .map_err(|error| SettingsError::Parse(file, error))?;
                // A profile that names `refcc` itself has no other compiler to delegate to.
                let is_own_path = host.real_path(&profile.executable).is_some_and(|path| path == executable());
                let slice = is_own_path.then(|| Dialect::for_release(profile.behaviors().release()));
                return Ok(Self { profile, slice });
            }
        };
        Ok(Self { profile: Profile::standalone(&executable()), slice: Some(dialect) })
    }

    /// Runs `-cc1` or `-cc1as`, if that is how `argv` begins.
    pub(crate) fn run_as_tool(&self, argv: &[String], host: &dyn Host) -> Option<Result<i32, Refusal>> {
        let first = argv.get(1).filter(|first| first.starts_with("-cc1") || first.starts_with('@'))?;
        let arguments = if first.starts_with('@') {
            driver::expand_response_files(argv, host, &self.profile).ok()?
        } else {
            argv.to_vec()
        };
        arguments.get(1).filter(|first| first.starts_with("-cc1"))?;
        Some(self.run_slice(&arguments[1..], host).unwrap_or_else(|| {
            let outcome = duct::cmd(&self.profile.executable, &argv[1..]).unchecked().run();
            let failed =
                |error| write_stderr(&format!("refcc: error: cannot run '{}': {error}\n", self.profile.executable));
            Ok(outcome.map_err(failed).map_or(1, |output| output.status.code().unwrap_or(254)))
        }))
    }

    /// Compiles in this process, unless a real clang is to.
    pub(crate) fn run_slice(&self, arguments: &[String], host: &dyn Host) -> Option<Result<i32, Refusal>> {
        let dialect = self.slice?;
        if arguments[0] != "-cc1" {
            return Some(Err(Refusal::new(format!("{} without a profile's clang", arguments[0]))));
        }
        Some(frontend::run_with_stdin(arguments, host, dialect, &mut io::stdin()).map(|output| {
            write_stderr(&output.diagnostics);
            if output.product.is_none_or(deliver) { output.status } else { 1 }
        }))
    }
}

/// Returns whether the product was written.
fn deliver(Product { destination, bytes }: Product) -> bool {
    let (name, written) = match &destination {
        Destination::Stdout => ("-", io::stdout().write_all(&bytes)),
        Destination::File(path) => (path.as_str(), write_output(Path::new(path), &bytes)),
    };
    written.map_err(|error| write_stderr(&format!("error: unable to open output file '{name}': '{error}'\n"))).is_ok()
}

/// Replaces a regular file in one step, and writes through anything else, such as `/dev/null`.
fn write_output(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return std::fs::write(path, bytes);
    }
    fs::write_atomically(path, bytes)
}
