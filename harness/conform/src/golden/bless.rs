//! Records a driver's plans as the goldens of a suite.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use compare::is_rejection;
use fs::FileError;
use rayon::prelude::*;
use runner::{DriverError, Failure};

use super::check::Checker;
use super::comparison::{Comparison, State};
use super::suite::{Suite, get_topic_prefix, is_golden_file};
use super::topic::{BaseFile, ReleaseKey, Versions, encode_topic};

#[derive(Debug, thiserror::Error)]
pub enum BlessError {
    #[error("goldens come from a real driver, never from the reference; name one with --driver")]
    Reference,
    #[error("nothing was written: {0}")]
    Unhealthy(#[from] DriverError),
    #[error("nothing was written: for {name}, the driver {failure}")]
    Driver { name: String, failure: Failure },
    #[error(
        "nothing was written: {} has `releases = \"{releases}\"`, and the driver's release is {}; \
         change that key, or pass --filter or --release",
        path.display(),
        release.map_or("unknown".into(), |release| release.to_string())
    )]
    OtherRelease { path: PathBuf, releases: String, release: Option<u32> },
    #[error(
        "nothing was written: the driver now rejects {count} of {total} commands, such as {name} with `{message}`; \
         if that is intended, bless them in smaller groups with --filter"
    )]
    MostlyRejected { count: usize, total: usize, name: String, message: String },
    #[error("nothing was written: {0}")]
    File(#[from] FileError),
    #[error("{0}; some goldens were written, so run `golden bless` again")]
    Write(FileError),
}

/// The new contents of a file, or `None` to remove it.
type FileUpdate = (PathBuf, Option<String>);

impl Checker<'_> {
    /// Returns what changed. It writes no file unless the driver has a plan for every command.
    pub fn bless(&self, report_progress: impl Fn() + Sync) -> Result<Comparison, BlessError> {
        if self.driver.is_reference() || self.driver.command()[0].ends_with("/refcc") {
            return Err(BlessError::Reference);
        }
        self.driver.check_health()?;
        self.check_release()?;
        let record = |name: &String| Ok((name.clone(), self.record_state(name).inspect(|_| report_progress())?));
        let states: Vec<_> = self.suite.selected.par_iter().map(record).collect::<Result<_, BlessError>>()?;
        check_rejections(&states)?;
        self.suite.write_states(&states, self.driver.identity().release())?;
        Ok(Comparison::new(states))
    }

    /// A command may exclude the driver's release, but a whole topic may not.
    fn check_release(&self) -> Result<(), BlessError> {
        let commands = || self.suite.selected.iter().filter_map(|name| self.suite.commands.get(name));
        let covered_topics: BTreeSet<_> =
            commands().filter(|command| self.has_release_of(command)).map(|command| &command.file_path).collect();
        match commands().find(|command| !covered_topics.contains(&command.file_path)) {
            None => Ok(()),
            Some(command) => Err(BlessError::OtherRelease {
                path: command.file_path.clone(),
                releases: command.releases.to_string(),
                release: self.driver.identity().release(),
            }),
        }
    }

    fn record_state(&self, name: &str) -> Result<State, BlessError> {
        let recorded = self.suite.read_golden(name, self.driver.identity().release());
        let Some(command) = self.suite.commands.get(name) else {
            return Ok(State::Orphan(recorded.ok().flatten().unwrap_or_default()));
        };
        if !self.has_release_of(command) {
            return Ok(State::Skipped(format!("It is recorded for clang {}.", command.releases)));
        }
        let path = self.suite.get_golden_path(name);
        let recorded = match recorded {
            // A merge conflict is resolved by recording again, unless other releases' plans would be lost.
            Err(_)
                if !command.is_per_release
                    && (is_golden_file(&path) || path.metadata().is_ok_and(|m| m.len() == 0)) =>
            {
                None
            }
            other => other?,
        };
        let actual =
            self.recorder.record(command)?.map_err(|failure| BlessError::Driver { name: name.into(), failure })?;
        let reverted = self.revert_settings(command, actual.clone())?;
        match &recorded {
            Some(golden) if *golden != actual && self.apply_settings(command, golden.clone(), &actual)? == actual => {
                Ok(State::Same)
            }
            _ => Ok(State::between(recorded, Some(reverted))),
        }
    }
}

/// A driver that is misconfigured rejects most commands with an error, which is a valid plan for any one of them.
pub(crate) fn check_rejections(states: &[(String, State)]) -> Result<(), BlessError> {
    let find_new_error = |state: &State| {
        let was_rejected = matches!(state, State::Changed(goldens) if is_rejection(&goldens[0].plan));
        let plan = &state.get_new_golden().filter(|golden| !was_rejected && is_rejection(&golden.plan))?.plan;
        Some(plan.diagnostics().find(|diagnostic| diagnostic.severity >= plan::Severity::Error)?.text.clone())
    };
    let errors: Vec<_> =
        states.iter().filter_map(|(name, state)| Some((name, state, find_new_error(state)?))).collect();
    let Some((name, _, message)) = errors.first() else { return Ok(()) };
    // New commands may be tests of diagnostics, so they count only if they share one message.
    let count =
        errors.iter().filter(|(_, state, other)| matches!(state, State::Changed(_)) || other == message).count();
    if count > 1 && count * 2 > states.len() {
        let (name, message) = ((*name).clone(), message.clone());
        return Err(BlessError::MostlyRejected { count, total: states.len(), name, message });
    }
    Ok(())
}

impl Suite {
    /// Encodes every topic that `states` change, and only then writes.
    pub(crate) fn write_states(&self, states: &[(String, State)], release: Option<u32>) -> Result<(), BlessError> {
        let mut topics = BTreeMap::<&str, BTreeMap<&str, &State>>::new();
        for (name, state) in states.iter().filter(|(_, state)| !matches!(state, State::Same | State::Skipped(_))) {
            topics.entry(get_topic_prefix(name)).or_default().insert(name, state);
        }
        let updates = topics.into_par_iter().map(|(prefix, states)| self.update_topic(prefix, &states, release));
        for (path, text) in updates.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            let result = match text {
                Some(text) if std::fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) => Ok(()),
                Some(text) => fs::replace_file(&path, text),
                None => std::fs::remove_file(&path).map_err(|error| FileError::new(&path, error)),
            };
            result.map_err(BlessError::Write)?;
        }
        Ok(())
    }

    fn update_topic(
        &self,
        prefix: &str,
        states: &BTreeMap<&str, &State>,
        release: Option<u32>,
    ) -> Result<Vec<FileUpdate>, FileError> {
        let names = self.recorded.iter().map(String::as_str).filter(|name| get_topic_prefix(name) == prefix);
        let names: BTreeSet<_> = names.chain(states.keys().copied()).collect();
        let update =
            |name: &&str| Ok((name.to_string(), self.update_versions(name, states.get(name).copied(), release)?));
        let goldens: BTreeMap<_, _> = names.par_iter().map(update).collect::<Result<_, FileError>>()?;
        let (removed, goldens): (BTreeMap<_, _>, _) =
            goldens.into_iter().partition(|(_, versions)| versions.is_empty());
        let (base_path, no_base) = (self.get_base_path(prefix), BaseFile::default());
        let previous = match self.get_base_file(prefix) {
            Err(_) if is_golden_file(&base_path) => &no_base,
            other => other?,
        };
        let encoded = encode_topic(&goldens, previous);
        let golden_updates = encoded.golden_texts.into_iter().map(|(name, text)| (name, Some(text)));
        let golden_updates = golden_updates.chain(removed.into_keys().map(|name| (name, None)));
        let base_update = (encoded.base_text.is_some() || base_path.exists()).then_some((base_path, encoded.base_text));
        Ok(golden_updates.map(|(name, text)| (self.get_golden_path(&name), text)).chain(base_update).collect())
    }

    fn update_versions(&self, name: &str, state: Option<&State>, release: Option<u32>) -> Result<Versions, FileError> {
        let (Some(command), Some(golden)) = (self.commands.get(name), state.and_then(State::get_new_golden)) else {
            return if state.is_some() { Ok(Versions::new()) } else { self.read_versions(name) };
        };
        let keeps_other_releases = command.is_per_release && self.recorded.contains(name);
        let mut versions = if keeps_other_releases { self.read_versions(name)? } else { Versions::new() };
        versions.retain(|key: &ReleaseKey, _| key.is_some() && command.releases.covers(*key));
        versions.insert(release.filter(|_| command.is_per_release), golden.clone());
        Ok(versions)
    }
}
