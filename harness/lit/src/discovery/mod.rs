//! Finds the tests under some paths, and the suite that each belongs to.

mod toml_suite;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Test, python};
use toml_suite::Config;

const TOML_CONFIG: &str = "drivecheck.toml";
const PYTHON_CONFIG_SUFFIXES: [&str; 4] = ["site.cfg.py", "site.cfg", "cfg.py", "cfg"];

/// What is passed on to the Python lit, for suites that have a `lit.cfg.py`.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    /// Each `NAME=VALUE` of `-D`.
    pub definitions: Vec<String>,
    /// Directories to put first on the tests' `PATH`.
    pub search_path: Vec<PathBuf>,
    /// The `lit` or `llvm-lit` script; looked for on `PATH` if absent.
    pub lit: Option<PathBuf>,
    /// Replaces `lit` in the names of configuration files.
    pub config_prefix: Option<String>,
    /// Flags of lit's that a configuration or a test format can read.
    pub forwarded_arguments: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("{}: {cause}", path.display())]
    BadConfig { path: PathBuf, cause: String },
    #[error("{} is configured in Python, and lit was not found to read it: put `lit` on PATH (pip install lit) or pass --lit", .0.display())]
    LitMissing(PathBuf),
    #[error("lit could not load the suite's configuration: {0}")]
    LitFailed(String),
}

impl DiscoveryError {
    pub(crate) fn for_path(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| DiscoveryError::Unreadable { path: path.into(), cause }
    }
}

/// The tests come in the order of `paths`, each directory's sorted by name; those of Python suites last.
pub fn discover(paths: &[PathBuf], parameters: &Parameters) -> Result<Vec<Test>, DiscoveryError> {
    let mut finder =
        Finder { config_prefix: parameters.config_prefix.as_deref().unwrap_or("lit"), ..Finder::default() };
    for path in paths {
        let path = make_lexically_absolute(path).map_err(DiscoveryError::for_path(path))?;
        match path.ancestors().find_map(|directory| Some((directory, detect_root(directory, finder.config_prefix)?))) {
            // A test of a build directory exists only in the source directory.
            Some((_, Root::Python)) => finder.python_paths.push(path),
            Some((root, Root::Toml)) => finder.add_tests(&path, root, true)?,
            None if path.is_dir() => finder.add_tests(&path, &path, false)?,
            None => finder.add_tests(&path, path.parent().unwrap_or(&path), false)?,
        }
    }
    let mut seen = HashSet::new();
    finder.tests.retain(|test| seen.insert((test.path.clone(), test.suite.name.clone())));
    if !finder.python_paths.is_empty() {
        finder.tests.extend(python::discover(&finder.python_paths, parameters)?);
    }
    Ok(finder.tests)
}

enum Root {
    Toml,
    Python,
}

fn detect_root(directory: &Path, config_prefix: &str) -> Option<Root> {
    if directory.join(TOML_CONFIG).is_file() {
        return Some(Root::Toml);
    }
    PYTHON_CONFIG_SUFFIXES
        .iter()
        .any(|suffix| directory.join(format!("{config_prefix}.{suffix}")).is_file())
        .then_some(Root::Python)
}

/// Resolves `..` without following links, as lit does.
fn make_lexically_absolute(path: &Path) -> std::io::Result<PathBuf> {
    let mut absolute = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == std::path::Component::ParentDir {
            absolute.pop();
        } else {
            absolute.push(component);
        }
    }
    Ok(absolute)
}

#[derive(Default)]
struct Finder<'a> {
    config_prefix: &'a str,
    tests: Vec<Test>,
    python_paths: Vec<PathBuf>,
    configs: HashMap<PathBuf, Arc<Config>>,
}

impl Finder<'_> {
    fn add_tests(&mut self, path: &Path, root: &Path, has_config: bool) -> Result<(), DiscoveryError> {
        let config = match self.configs.get(root) {
            Some(config) => config.clone(),
            None => Arc::new(if has_config {
                Config::read(&root.join(TOML_CONFIG))?
            } else {
                Config::for_standalone_files(root)
            }),
        };
        self.configs.insert(root.into(), config.clone());
        path.metadata().map_err(DiscoveryError::for_path(path))?;
        let walk = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
        let mut walk = walk.filter_entry(|entry| entry.depth() == 0 || !config.excludes(entry.file_name()));
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(|error| DiscoveryError::for_path(path)(error.into()))?;
            let (found, is_named) = (entry.path(), entry.depth() == 0);
            if !entry.file_type().is_file() && found.is_dir() {
                let Some(nested) = detect_root(found, self.config_prefix).filter(|_| !is_named) else { continue };
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                match nested {
                    Root::Toml => self.add_tests(found, found, true)?,
                    Root::Python => self.python_paths.push(found.into()),
                }
            } else if is_named || config.selects(found) {
                let relative = found.strip_prefix(root).unwrap_or(found).into();
                self.tests.push(Test { path: found.into(), relative, suite: config.suite.clone(), group_index: 0 });
            }
        }
        Ok(())
    }
}
