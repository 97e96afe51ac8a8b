//! Turns the export of `bridge.py` into tests and suites.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Bridge, interpreter};
use crate::script::Substitution;
use crate::suite::{Origin, Suite};
use crate::{DiscoveryError, Parameters, Test};

/// The exit status of `bridge.py` if it cannot import lit.
const LIT_MISSING_STATUS: i32 = 69;

/// The settings that only a `lit.cfg.py` has.
#[derive(Debug)]
pub struct PythonSettings {
    pub bridge: Arc<Bridge>,
    pub installation: Arc<Installation>,
    pub root: Arc<RootSuite>,
    /// Whether the format is an unmodified ShTest with the internal shell.
    pub is_native: bool,
    pub is_gtest_shard: bool,
    pub parallelism_group: Option<ParallelismGroup>,
    pub unsupported: bool,
    pub pipefail: bool,
    pub preamble: Vec<String>,
    pub expansion_limit: Option<usize>,
    pub limit_to_features: BTreeSet<String>,
}

/// The installed lit, and the state that the configuration gave its process.
#[derive(Debug, serde::Deserialize)]
pub struct Installation {
    pub python: PathBuf,
    pub package_directory: PathBuf,
    /// Whether the native built-in commands follow this release of lit.
    pub is_known_release: bool,
    pub no_execute: bool,
    pub umask: Option<u32>,
    /// The resource, soft limit and hard limit of each `setrlimit` call.
    pub resource_limits: Vec<(i32, u64, u64)>,
}

/// A `lit.Test.TestSuite`: a configuration without its `lit.local.cfg` files.
#[derive(Debug, serde::Deserialize)]
pub struct RootSuite {
    name: String,
    config_index: usize,
    pub source_root: PathBuf,
    pub exec_root: PathBuf,
    #[serde(skip)]
    pub features: BTreeSet<String>,
    #[serde(skip)]
    pub substitutions: Vec<(String, String, bool)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
pub struct ParallelismGroup {
    pub name: String,
    pub limit: usize,
}

#[derive(serde::Deserialize)]
struct Export {
    installation: Installation,
    suites: Vec<RootSuite>,
    configs: Vec<ExportedConfig>,
    groups: Vec<ExportedGroup>,
}

#[derive(serde::Deserialize)]
struct ExportedConfig {
    is_native: bool,
    features: BTreeSet<String>,
    /// The pattern, the value, and whether the value is a template.
    substitutions: Vec<(String, String, bool)>,
    environment: BTreeMap<String, String>,
    timeout: Option<u64>,
    retries: Option<u32>,
    unsupported: bool,
    pipefail: bool,
    preamble: Vec<String>,
    expansion_limit: Option<usize>,
    limit_to_features: BTreeSet<String>,
}

#[derive(serde::Deserialize)]
struct ExportedGroup {
    directory: PathBuf,
    names: Vec<String>,
    settings: GroupSettings,
}

#[derive(Clone, PartialEq, Eq, Hash, serde::Deserialize)]
struct GroupSettings {
    suite_index: usize,
    config_index: usize,
    is_native: bool,
    is_gtest_shard: bool,
    parallelism_group: Option<ParallelismGroup>,
}

/// Returns the tests sorted by name. lit's own warnings and errors go to standard error.
pub fn discover(paths: &[PathBuf], parameters: &Parameters) -> Result<Vec<Test>, DiscoveryError> {
    let (bridge, export) = start_bridge(paths, parameters)?;
    let Export { installation, suites, configs, groups } =
        serde_json::from_str(&export).map_err(|error| DiscoveryError::LitFailed(error.to_string()))?;
    let (bridge, installation) = (Arc::new(bridge), Arc::new(installation));
    let complete_root = |root: RootSuite| {
        let ExportedConfig { features, substitutions, .. } = &configs[root.config_index];
        Arc::new(RootSuite { features: features.clone(), substitutions: substitutions.clone(), ..root })
    };
    let roots: Vec<_> = suites.into_iter().map(complete_root).collect();
    // Each `lit.local.cfg` repeats its parent's substitutions.
    let mut substitutions = HashMap::new();
    let mut create_suite = |settings: &GroupSettings| {
        let (root, config) = (&roots[settings.suite_index], &configs[settings.config_index]);
        let compile = |key @ (pattern, value, is_template): &(String, String, bool)| {
            let create = || Substitution::from_python(pattern, value, *is_template);
            substitutions.entry(key.clone()).or_insert_with(create).clone()
        };
        Arc::new(Suite {
            name: root.name.clone(),
            features: config.features.clone(),
            substitutions: config.substitutions.iter().map(compile).collect(),
            environment: config.environment.clone(),
            timeout: config.timeout.map(Duration::from_secs),
            retries: config.retries,
            origin: Origin::Python(PythonSettings {
                bridge: bridge.clone(),
                installation: installation.clone(),
                root: root.clone(),
                is_native: settings.is_native && config.is_native,
                is_gtest_shard: settings.is_gtest_shard,
                parallelism_group: settings.parallelism_group.clone(),
                unsupported: config.unsupported,
                pipefail: config.pipefail,
                preamble: config.preamble.clone(),
                expansion_limit: config.expansion_limit,
                limit_to_features: config.limit_to_features.clone(),
            }),
        })
    };
    let (mut suites, mut tests) = (HashMap::new(), Vec::new());
    for (group_index, ExportedGroup { directory, names, settings }) in groups.into_iter().enumerate() {
        let source_root = &roots[settings.suite_index].source_root;
        let suite = suites.entry(settings).or_insert_with_key(&mut create_suite);
        tests.extend(names.into_iter().map(|name| {
            let relative = directory.join(name);
            Test { path: source_root.join(&relative), relative, suite: suite.clone(), group_index }
        }));
    }
    tests.sort_by(Test::compare_names);
    Ok(tests)
}

fn start_bridge(paths: &[PathBuf], parameters: &Parameters) -> Result<(Bridge, String), DiscoveryError> {
    if let Some(script) = &parameters.lit {
        script.metadata().map_err(DiscoveryError::for_path(script))?;
    }
    let mut command = interpreter::create_bridge_command(parameters.lit.as_deref(), &paths[0]);
    command.args(parameters.definitions.iter().map(|definition| format!("--param={definition}")));
    command.args(parameters.search_path.iter().flat_map(|directory| [Path::new("--path"), directory]));
    command.args(parameters.config_prefix.iter().map(|prefix| format!("--config-prefix={prefix}")));
    command.args(&parameters.forwarded_arguments).args(paths);
    match Bridge::start(command) {
        Ok(Ok(started)) => Ok(started),
        Ok(Err(status)) if status.code() != Some(LIT_MISSING_STATUS) => {
            Err(DiscoveryError::LitFailed(status.to_string()))
        }
        _ => Err(DiscoveryError::LitMissing(paths[0].clone())),
    }
}
