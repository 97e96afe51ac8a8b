//! A test file, and the settings of the suite that it belongs to.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::python::PythonSettings;
use crate::script::Substitution;

#[derive(Clone, Debug)]
pub struct Test {
    /// Absolute.
    pub path: PathBuf,
    /// From the suite's root.
    pub relative: PathBuf,
    pub(crate) suite: Arc<Suite>,
    /// Under a `lit.cfg.py`, the index by which the Python process knows this test or its directory.
    pub(crate) group_index: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Suite {
    pub name: String,
    pub origin: Origin,
    pub features: BTreeSet<String>,
    pub substitutions: Vec<Substitution>,
    pub environment: BTreeMap<String, String>,
    pub timeout: Option<Duration>,
    pub retries: Option<u32>,
}

#[derive(Debug, Default)]
pub(crate) enum Origin {
    /// A file outside any suite.
    #[default]
    Standalone,
    /// `drivecheck.toml`, with every feature that it names, on or off.
    Toml {
        declared: BTreeSet<String>,
    },
    Python(PythonSettings),
}

impl Test {
    /// As lit prints it: `suite :: directory/file.c`.
    pub fn name(&self) -> String {
        format!("{} :: {}", self.suite.name, self.relative.display())
    }

    /// Orders tests by `name`, without formatting it.
    pub(crate) fn compare_names(&self, other: &Test) -> Ordering {
        self.suite.name.cmp(&other.suite.name).then_with(|| self.relative.as_os_str().cmp(other.relative.as_os_str()))
    }

    /// Each `sysroots` directory, from the test's own directory up to the parent of its suite.
    pub(crate) fn list_manifest_directories(&self) -> Vec<PathBuf> {
        let directories = self.path.ancestors().skip(1).take(self.relative.components().count() + 1);
        directories.map(|directory| directory.join("sysroots")).collect()
    }

    /// False in a `lit.cfg.py` suite, which names its own compiler.
    pub fn uses_driver(&self) -> bool {
        self.suite.python().is_none()
    }
}

impl Suite {
    pub fn python(&self) -> Option<&PythonSettings> {
        if let Origin::Python(settings) = &self.origin { Some(settings) } else { None }
    }
}
