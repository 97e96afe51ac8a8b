//! The driver under test, and what it says of itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use process::{Command, Confinement, Environment, Launcher, Status};

use crate::features::{BACKENDS, list_host_features};

#[derive(Clone, Debug, Default)]
pub struct Driver {
    /// What `%clang` stands for.
    pub command: Vec<String>,
    /// The whole environment of a test's commands.
    pub environment: Environment,
    /// The major version of clang that it is, or stands in for.
    pub release: Option<u32>,
    pub features: BTreeSet<String>,
    /// The directory of its own headers, which `%clang_cc1` searches.
    pub builtin_headers: Option<PathBuf>,
    /// Applies to every external command of a test that runs with this driver.
    pub confinement: Option<Arc<Confinement>>,
}

impl Driver {
    /// Asks the driver for its release, default target, back ends and headers.
    pub fn detect(launcher: &Launcher, command: Vec<String>, environment: Environment) -> Self {
        Self::detect_confined(launcher, command, environment, None)
    }

    /// Like `detect`, with the queries and all later tests under `confinement`.
    pub fn detect_confined(
        launcher: &Launcher,
        command: Vec<String>,
        environment: Environment,
        confinement: Option<Arc<Confinement>>,
    ) -> Self {
        let mut driver =
            Driver { command, environment, confinement, features: list_host_features(), ..Driver::default() };
        let [banner, targets, headers] =
            ["--version", "--print-targets", "-print-file-name=include"].map(|flag| driver.query(launcher, flag));
        driver.release = banner.split_once("clang version ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
        driver.builtin_headers =
            Some(PathBuf::from(headers.trim())).filter(|path| path.is_absolute() && path.join("stddef.h").exists());
        let triple = banner.lines().find_map(|line| line.strip_prefix("Target: "));
        driver.features.extend(triple.map(|triple| format!("target={triple}")));
        // A driver that cannot list its back ends is held to all of them: a failure is seen, a skip is not.
        let listed: BTreeSet<_> = targets.lines().filter_map(|line| Some(line.split_once(" - ")?.0.trim())).collect();
        let built = BACKENDS.iter().filter(|(_, target)| listed.is_empty() || listed.contains(target));
        driver.features.extend(built.map(|(backend, _)| format!("{backend}-registered-target")));
        driver
    }

    fn query(&self, launcher: &Launcher, flag: &str) -> String {
        let Some((program, arguments)) = self.command.split_first() else { return String::new() };
        let outcome = launcher.run(&Command {
            args: arguments.iter().map(Into::into).chain([flag.into()]).collect(),
            environment: self.environment.clone(),
            timeout: Some(Duration::from_secs(10)),
            output_limit: 1 << 20,
            confinement: self.confinement.clone(),
            ..Command::new(Path::new(program))
        });
        if outcome.status == Status::Exited(0) {
            String::from_utf8_lossy(&outcome.stdout).into_owned()
        } else {
            String::new()
        }
    }
}
