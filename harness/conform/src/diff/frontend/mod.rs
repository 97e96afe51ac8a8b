//! Compares what `-###` cannot show, by having both drivers compile a source of our own with a command's flags.

mod acceptance;
mod facts;
mod probe;
mod warnings;

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use build::Prepared;
use compare::{Change, Role};
use plan::{Diagnostic, Plan};
use runner::DriverUnderTest;

use super::Depth;
use probe::Probe;

/// The results so far. Commands that differ only in their files and macros share them.
#[derive(Default)]
pub struct Frontend {
    diagnostics: Cache<(usize, Probe), Vec<Diagnostic>>,
    facts: Cache<(usize, Probe), facts::Tables>,
    warning_names: Cache<usize, Vec<String>>,
    warning_levels: Cache<(usize, Probe), warnings::Levels>,
}

#[derive(Default)]
pub struct FrontendComparison {
    pub changes: Vec<(Change, Role)>,
    /// The diagnostics that both frontends give.
    pub common_diagnostics: Vec<Diagnostic>,
    /// Why some compile job could not be compared.
    pub error: Option<String>,
}

type Cached<Value> = Result<Arc<Value>, String>;

struct Cache<Key, Value>(Mutex<HashMap<Key, Arc<OnceLock<Cached<Value>>>>>);

impl Frontend {
    pub fn count_configurations(&self) -> usize {
        self.diagnostics.0.lock().unwrap_or_else(PoisonError::into_inner).keys().filter(|(side, _)| *side == 1).count()
    }

    /// Compares each compile job of `plan`. The second driver also gets `extra_flags`.
    pub fn compare(
        &self,
        drivers: [&DriverUnderTest; 2],
        prepared: &Prepared,
        extra_flags: &[String],
        plan: &Plan,
        depth: Depth,
    ) -> FrontendComparison {
        let mut result = FrontendComparison::default();
        for job in &plan.jobs {
            let Some(probe) = Probe::new(job, prepared) else { continue };
            let mut changes = Vec::new();
            let outcome = probe.and_then(|probe| {
                let probes = [probe.clone(), probe.with_flags(extra_flags)];
                // The reference compiles only a slice of each language, and does not know clang's warnings.
                if depth == Depth::Frontend && drivers.iter().any(|driver| driver.is_reference()) {
                    return Ok(());
                }
                self.compare_probes(drivers, probes, depth, &mut changes, &mut result.common_diagnostics)
            });
            result.error = outcome.err().or(result.error);
            result.changes.extend(changes.into_iter().map(|change| (change, Role::of(job))));
        }
        result
    }

    fn compare_probes(
        &self,
        drivers: [&DriverUnderTest; 2],
        probes: [Probe; 2],
        depth: Depth,
        changes: &mut Vec<Change>,
        common: &mut Vec<Diagnostic>,
    ) -> Result<(), String> {
        let name_driver = |side: usize| move |error: String| format!("{} {error}", drivers[side].name());
        let get_diagnostics = |side: usize| {
            let compile = || acceptance::collect_diagnostics(drivers[side], &probes[side]);
            self.diagnostics.get_or_compute((side, probes[side].clone()), compile).map_err(name_driver(side))
        };
        let after = get_diagnostics(1)?;
        if !after.is_empty() {
            acceptance::compare_diagnostics(&get_diagnostics(0)?, &after, changes, common);
        }
        if depth < Depth::Deep {
            return Ok(());
        }
        let get_facts = |side: usize| {
            let probe = probes[side].without_warning_flags();
            self.facts
                .get_or_compute((side, probe.clone()), || facts::collect_facts(drivers[side], &probe))
                .map_err(name_driver(side))
        };
        changes.extend(facts::compare_tables(&*get_facts(0)?, &*get_facts(1)?));
        let get_levels = |side: usize| {
            let names = self.warning_names.get_or_compute(side, || warnings::list_names(drivers[side]))?;
            self.warning_levels.get_or_compute((side, probes[side].clone()), || {
                warnings::collect_levels(drivers[side], &probes[side], &names)
            })
        };
        if !drivers.iter().any(|driver| driver.is_reference()) {
            changes.extend(warnings::compare_levels(
                &*get_levels(0).map_err(name_driver(0))?,
                &*get_levels(1).map_err(name_driver(1))?,
            ));
        }
        Ok(())
    }
}

impl<Key: Eq + Hash, Value> Cache<Key, Value> {
    fn get_or_compute(&self, key: Key, compute: impl FnOnce() -> Result<Value, String>) -> Cached<Value> {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(|| compute().map(Arc::new)).clone()
    }
}

impl<Key, Value> Default for Cache<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
