//! Reads `drivecheck.toml`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::DiscoveryError;
use crate::script::{Substitution, is_run_without_colon, read_test};
use crate::suite::{Origin, Suite};

const VERSION: u32 = 1;
const MAX_FILE_SIZE: u64 = 16 << 20;
const DEFAULT_SUFFIXES: &[&str] = &[
    ".c", ".cc", ".cpp", ".cppm", ".cxx", ".m", ".mm", ".s", ".S", ".cu", ".hip", ".cl", ".clcpp", ".hlsl", ".ll",
    ".test",
];

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: Option<u32>,
    name: Option<String>,
    suffixes: Option<Vec<String>>,
    excludes: Vec<String>,
    /// In seconds, for each test.
    timeout: Option<u64>,
    retries: u32,
    features: BTreeMap<String, bool>,
    substitutions: BTreeMap<String, String>,
    environment: BTreeMap<String, String>,
}

pub struct Config {
    pub suite: Arc<Suite>,
    suffixes: Vec<String>,
    excluded: Vec<String>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, DiscoveryError> {
        let create_error = |cause: String| DiscoveryError::BadConfig { path: path.into(), cause };
        if path.metadata().map_err(DiscoveryError::for_path(path))?.len() > MAX_FILE_SIZE {
            return Err(create_error("it is larger than the limit of 16 MiB".into()));
        }
        let text = std::fs::read_to_string(path).map_err(DiscoveryError::for_path(path))?;
        let file: File = toml::from_str(&text).map_err(|error| create_error(error.to_string()))?;
        if let Some(version) = file.version.filter(|version| *version != VERSION) {
            return Err(create_error(format!("it has version {version}, and this release reads version {VERSION}")));
        }
        if let Some(name) = file.substitutions.keys().find(|name| !name.starts_with('%') || name.len() < 2) {
            return Err(create_error(format!("the substitution `{name}` must be `%` and a name")));
        }
        let origin = Origin::Toml { declared: file.features.keys().cloned().collect() };
        Ok(Config::new(file, origin, path.parent().unwrap_or(path)))
    }

    /// For files outside any suite.
    pub fn for_standalone_files(directory: &Path) -> Self {
        Config::new(File::default(), Origin::Standalone, directory)
    }

    fn new(file: File, origin: Origin, root: &Path) -> Self {
        let suite = Suite {
            name: file.name.unwrap_or_else(|| root.file_name().unwrap_or_default().to_string_lossy().into_owned()),
            origin,
            features: file.features.into_iter().filter(|(_, on)| *on).map(|(name, _)| name).collect(),
            // In reverse order, a name comes before any that it starts with.
            substitutions: file
                .substitutions
                .into_iter()
                .rev()
                .map(|(name, value)| Substitution::literal(name, value))
                .collect(),
            environment: file.environment,
            timeout: file.timeout.map(Duration::from_secs),
            retries: Some(file.retries).filter(|count| *count > 0),
        };
        let suffixes =
            file.suffixes.unwrap_or_else(|| DEFAULT_SUFFIXES.iter().map(|suffix| suffix.to_string()).collect());
        Config { suite: Arc::new(suite), suffixes, excluded: file.excludes }
    }

    pub fn excludes(&self, name: &OsStr) -> bool {
        let name = name.to_string_lossy();
        name.starts_with('.')
            || name == "Inputs"
            || name == "Output"
            || self.excluded.iter().any(|excluded| *excluded == name)
    }

    /// Outside a suite, tests lie among other sources, and are recognized by their RUN lines, even defective ones.
    pub fn selects(&self, path: &Path) -> bool {
        self.suffixes.iter().any(|suffix| path.to_string_lossy().ends_with(suffix))
            && (!matches!(self.suite.origin, Origin::Standalone)
                || read_test(path).map_or(true, |text| has_run_line(&text)))
    }
}

fn has_run_line(text: &str) -> bool {
    // In UTF-16, each ASCII character has a NUL byte beside it.
    text.contains("RUN:") || text.contains("R\0U\0N\0") || text.lines().any(is_run_without_colon)
}
