//! Compares commands a batch at a time, and plans only samples of each configuration where that is safe.

use std::collections::HashMap;
use std::sync::Arc;

use build::{BuildCommand, Configuration, Entry, NotCompared, Prepared};
use compare::Change;
use plan::{Plan, shell};
use rayon::prelude::*;
use runner::DriverUnderTest;

use super::comparer::{Comparer, Comparison};
use super::remedies::{self, Representatives};
use super::{CHECK, Diff, DiffOptions, DriverDescription, Example, Groups, examples, group_by_cause};
use crate::waiver::{Finding, Waivers};

pub struct Differ<'a> {
    comparer: Comparer<'a>,
    options: &'a DiffOptions,
    waivers: &'a Waivers,
    on_progress: &'a (dyn Fn() + Sync),
    samples: HashMap<Configuration, Samples>,
    batch: Vec<BuildCommand>,
    groups: Groups,
    representatives: Representatives,
    result: Diff,
}

/// What the first commands of one configuration gave.
#[derive(Default)]
struct Samples {
    count: usize,
    first: Option<Arc<Comparison>>,
    do_disagree: bool,
}

/// A command of the current batch.
struct Pending {
    command: BuildCommand,
    prepared: Prepared,
    configuration: Option<Configuration>,
    comparison: Option<Arc<Comparison>>,
    plans: Option<[Plan; 2]>,
}

const BATCH_SIZE: usize = 512;
/// Two files that give the same changes show that no file's name is in them.
const SAMPLE_COUNT: usize = 2;

impl<'a> Differ<'a> {
    pub fn new(
        drivers: [&'a DriverUnderTest; 2],
        options: &'a DiffOptions,
        waivers: &'a Waivers,
        on_progress: &'a (dyn Fn() + Sync),
    ) -> std::io::Result<Self> {
        // Templates of two drivers take more memory than a build of any size needs, and pay off only on the corpus.
        if options.scratch_directory.is_none() {
            drivers.iter().for_each(|driver| driver.launcher().disable_templates());
        }
        Ok(Self {
            comparer: Comparer::new(drivers, options.scratch_directory.clone())?,
            options,
            waivers,
            on_progress,
            samples: HashMap::new(),
            batch: Vec::new(),
            groups: Groups::default(),
            representatives: Representatives::default(),
            result: Diff::default(),
        })
    }

    /// Returns false once the run is interrupted.
    pub fn push(&mut self, entry: Entry) -> bool {
        match entry {
            Entry::Command(command) => self.batch.push(command),
            Entry::NotCompared(entry) => self.record_not_compared(entry),
            Entry::NotCompiler => {
                (self.on_progress)();
                self.result.not_compiler_count += 1;
            }
        }
        if self.batch.len() == BATCH_SIZE {
            self.compare_batch();
        }
        !self.comparer.drivers[0].launcher().is_interrupted()
    }

    pub fn finish(mut self) -> Diff {
        self.compare_batch();
        let (comparer, depth) = (&self.comparer, self.options.depth);
        let compiled_configurations = (comparer.frontend.count_configurations(), depth);
        let mut groups = std::mem::take(&mut self.groups).into_sorted();
        let mut causes = group_by_cause(&groups);
        let remedies = (self.options.should_find_remedies && !causes.is_empty())
            .then(|| remedies::find_remedies(comparer, depth, &groups, &mut causes, &self.representatives))
            .flatten();
        for cause in &mut causes {
            cause.is_failure = !cause.impacts.is_disjoint(&self.options.fail_on);
        }
        examples::prepare_examples(comparer, depth, &mut groups);
        let stale = self.waivers.list_stale(CHECK, self.get_release());
        Diff {
            drivers: comparer.drivers.map(DriverDescription::of),
            groups,
            causes,
            remedies,
            compiled_configurations,
            stale_waivers: stale.map(|waiver| (waiver.location.clone(), waiver.matches.clone())).collect(),
            ..self.result
        }
    }

    fn get_release(&self) -> Option<u32> {
        self.comparer.drivers[1].identity().release()
    }

    /// Results are recorded in the order of the commands, so that a report does not depend on timing.
    fn compare_batch(&mut self) {
        let commands = std::mem::take(&mut self.batch);
        // clang looks only at a file's extension, but a wrapper may treat some files differently.
        let is_sampling = !self.options.is_exhaustive
            && commands.iter().any(BuildCommand::is_from_database)
            && self.comparer.drivers.par_iter().all(|driver| driver.is_clang_itself());
        let mut batch = Vec::new();
        for pending in commands.into_par_iter().map(|command| self.prepare(command, is_sampling)).collect::<Vec<_>>() {
            match pending {
                Ok(pending) => batch.push(pending),
                Err(entry) => self.record_not_compared(entry),
            }
        }
        let is_sample = |pending: &&mut Pending| {
            pending.configuration.is_none_or(|configuration| {
                let samples = self.samples.entry(configuration).or_default();
                samples.count += 1;
                samples.count <= SAMPLE_COUNT
            })
        };
        let samples = batch.iter_mut().filter(is_sample).collect();
        self.compare_all(samples);
        batch.iter_mut().for_each(|pending| self.learn_or_infer(pending));
        self.compare_all(batch.iter_mut().filter(|pending| pending.comparison.is_none()).collect());
        batch.into_iter().for_each(|pending| self.record_result(pending));
    }

    fn prepare(&self, command: BuildCommand, is_sampling: bool) -> Result<Pending, NotCompared> {
        let prepared = self
            .comparer
            .prepare_command(&command)
            .map_err(|reason| NotCompared { name: command.name.clone(), reason })?;
        let configuration = is_sampling.then(|| Configuration::new(&command, &prepared));
        Ok(Pending { command, prepared, configuration, comparison: None, plans: None })
    }

    fn compare_all(&self, batch: Vec<&mut Pending>) {
        batch.into_par_iter().with_max_len(1).for_each(|pending| {
            let (comparison, plans) =
                self.comparer.compare(&pending.command, &pending.prepared, &[], self.options.depth);
            (pending.comparison, pending.plans) = (Some(Arc::new(comparison)), plans);
            (self.on_progress)();
        });
    }

    fn learn_or_infer(&mut self, pending: &mut Pending) {
        let Some(samples) = pending.configuration.and_then(|key| self.samples.get_mut(&key)) else { return };
        if let Some(comparison) = &pending.comparison {
            samples.do_disagree |= samples.first.get_or_insert_with(|| comparison.clone()) != comparison;
        } else if !samples.do_disagree {
            pending.comparison = samples.first.clone();
            self.result.inferred_count += 1;
            (self.on_progress)();
        }
    }

    fn record_not_compared(&mut self, entry: NotCompared) {
        (self.on_progress)();
        self.result.command_count += 1;
        self.result.not_compared.push(entry);
    }

    fn record_result(&mut self, Pending { command, prepared, comparison, plans, .. }: Pending) {
        let (comparison, release) = (comparison.unwrap_or_default(), self.get_release());
        let result = &mut self.result;
        result.masks.extend(&comparison.masks);
        result.stand_in_count += usize::from(prepared.has_stand_ins);
        comparison.rejected_flags.iter().for_each(|flag| *result.rejected_flags.entry(flag.clone()).or_default() += 1);
        comparison.caveats.iter().for_each(|caveat| *result.caveats.entry(caveat.clone()).or_default() += 1);
        if command.is_from_database() {
            *result.link_count.get_or_insert(0) += usize::from(comparison.stages.has_link);
        }
        let args = if comparison.changes.is_empty() { Vec::new() } else { self.comparer.mask_args(&command) };
        let command_line = (!self.waivers.is_empty()).then(|| shell::join(&args));
        let find_waiver_reason = |change: &Change| {
            let (command, text) = (command_line.as_ref()?, &change.to_message().to_string());
            Some(self.waivers.find_covering(&Finding { check: CHECK, text, command, release })?.reason.clone())
        };
        let example = Example { name: command.name.clone(), args, plans, case: Some(command.clone()) };
        let is_changed = self.groups.add(&comparison.changes, example, find_waiver_reason);
        result.command_count += 1;
        result.changed_count += usize::from(is_changed);
        result.same_count += usize::from(!is_changed && comparison.skip_reason.is_none());
        result
            .not_compared
            .extend(comparison.skip_reason.clone().map(|reason| NotCompared { name: command.name.clone(), reason }));
        if !command.provenance.is_built_in() {
            self.representatives.add(command, &prepared, comparison);
        }
    }
}
