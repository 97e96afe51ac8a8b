//! Plans one command with two drivers, and compares the results.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use build::{BuildCommand, OutputPolicy, Overlay, Prepared, Provenance, add_flags};
use compare::{Change, Changes, Mask, Masks, Purpose, Role, Stage, compare};
use plan::Plan;
use runner::{DriverUnderTest, Failure, Invocation};

use super::frontend::Frontend;
use super::{Depth, acceptance_sweep, device_link, evidence, flags, symlinks};

pub struct Comparer<'a> {
    pub drivers: [&'a DriverUnderTest; 2],
    pub frontend: Frontend,
    overlay: Overlay,
    scratch_directory: Option<PathBuf>,
    masks: OnceLock<Masks>,
    /// The first driver's plans, while flags are tried on the second.
    baselines: Mutex<HashMap<Invocation, Result<Plan, Failure>>>,
    timeout_count: AtomicUsize,
}

/// The result for one command, apart from its plans.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    pub changes: Changes,
    pub masks: BTreeSet<Mask>,
    /// Flags that both drivers reject, and without which they were compared.
    pub rejected_flags: BTreeSet<String>,
    /// Why the command was not compared, or not as deeply as was requested.
    pub skip_reason: Option<String>,
    /// The optional checks that could not be made.
    pub caveats: BTreeSet<String>,
    pub stages: Stages,
}

/// What a command does, by either plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stages {
    pub has_compile: bool,
    pub has_link: bool,
}

/// A driver that hangs on everything would otherwise cost a timeout for each command.
const MAX_TIMEOUTS: usize = 4;
/// The driver reports unknown flags first, and the values of known ones only once those are gone.
const MAX_FLAG_REMOVALS: usize = 3;

impl<'a> Comparer<'a> {
    pub fn new(drivers: [&'a DriverUnderTest; 2], scratch_directory: Option<PathBuf>) -> std::io::Result<Self> {
        let (frontend, masks, baselines, timeout_count) = Default::default();
        Ok(Self { drivers, frontend, overlay: Overlay::new()?, scratch_directory, masks, baselines, timeout_count })
    }

    /// They are made on first use, since the plans of a single command may tell all that they need.
    fn get_masks(&self) -> &Masks {
        // Not `get_or_init`: a thread that waits in rayon takes up other comparisons, which would come back here.
        self.masks.get().unwrap_or_else(|| {
            let masks = runner::create_masks(&self.drivers, Purpose::Compare).with_directory(self.overlay.path(), "");
            let masks =
                self.scratch_directory.iter().fold(masks, |masks, path| masks.with_directory(path, "<scratch>"));
            self.masks.get_or_init(|| masks)
        })
    }

    /// The command's arguments, without the directories of this run.
    pub fn mask_args(&self, command: &BuildCommand) -> Vec<String> {
        command.invocation.args.iter().map(|arg| self.get_masks().mask_directories(arg)).collect()
    }

    pub fn prepare_command(&self, command: &BuildCommand) -> Result<Prepared, String> {
        let may_write = self.drivers.iter().any(|driver| driver.may_write_outputs());
        self.overlay.prepare_command(
            command,
            if may_write { OutputPolicy::RedirectAll } else { OutputPolicy::RedirectSideOutputs },
        )
    }

    /// The second driver also gets `extra_flags`. The masked plans are returned if they differ.
    pub fn compare(
        &self,
        command: &BuildCommand,
        prepared: &Prepared,
        extra_flags: &[String],
        depth: Depth,
    ) -> (Comparison, Option<[Plan; 2]>) {
        let mut comparison = Comparison::default();
        if self.timeout_count.load(Ordering::Relaxed) >= MAX_TIMEOUTS {
            comparison.skip_reason =
                Some(format!("it was not tried, after {MAX_TIMEOUTS} other commands had timed out"));
            return (comparison, None);
        }
        if command.provenance == Provenance::AcceptanceProbe {
            return acceptance_sweep::compare_acceptance(
                self.drivers,
                self.get_masks(),
                &prepared.invocation,
                extra_flags,
            );
        }
        let mut prepared = prepared.clone();
        let mut results = self.plan_both(&prepared.invocation, extra_flags, &command.provenance);
        for _ in 0..MAX_FLAG_REMOVALS {
            let [Ok(before), Ok(after)] = &results else { break };
            let rejected = flags::find_rejected_flags([before, after], &prepared.expanded_args, &command.provenance);
            if rejected.is_empty() {
                break;
            }
            prepared.expanded_args.retain(|arg| !rejected.contains(arg));
            prepared.invocation.args = prepared.expanded_args.clone();
            comparison.rejected_flags.extend(rejected);
            results = self.plan_both(&prepared.invocation, extra_flags, &command.provenance);
        }
        let plans = match results {
            [Ok(before), Ok(after)] => {
                self.compare_plans([before, after], command, &prepared, extra_flags, depth, &mut comparison)
            }
            results => {
                self.compare_failures(results, &mut comparison);
                return (comparison, None);
            }
        };
        let plans = Some(plans).filter(|_| !comparison.changes.is_empty());
        (comparison, plans)
    }

    fn compare_plans(
        &self,
        mut plans: [Plan; 2],
        command: &BuildCommand,
        prepared: &Prepared,
        extra_flags: &[String],
        depth: Depth,
        comparison: &mut Comparison,
    ) -> [Plan; 2] {
        let depth = if command.provenance == Provenance::Test && depth != Depth::Deep { Depth::Plan } else { depth };
        if depth > Depth::Plan {
            comparison
                .caveats
                .extend(device_link::expand_device_links(self.drivers, &prepared.invocation, &mut plans).err());
        }
        if let Some(prefix) = &prepared.output_prefix {
            plans = plans.map(|plan| compare::map_plan_text(&plan, |text| text.replace(prefix, "")));
        }
        let masked = [0, 1].map(|side| {
            let release = self.drivers[side].identity().release();
            self.get_masks().apply(&plans[side], release, &prepared.expanded_args, &mut comparison.masks)
        });
        comparison.changes = compare(&masked[0], &masked[1]);
        symlinks::add_diverging_paths(&plans, &mut comparison.changes);
        comparison.skip_reason = evidence::find_skip_reason(self.drivers, &masked, command, prepared);
        let roles = || masked.iter().flat_map(|plan| &plan.jobs).map(Role::of);
        comparison.stages = Stages {
            has_compile: roles().any(|role| matches!(role.stage, Stage::Compile | Stage::Assemble)),
            has_link: roles().any(|role| role.stage == Stage::Link && role.device.is_none()),
        };
        let mut diagnostics: Vec<_> = masked[1]
            .diagnostics()
            .filter(|diagnostic| masked[0].diagnostics().any(|other| other == *diagnostic))
            .cloned()
            .collect();
        if depth > Depth::Plan && masked[1].status == 0 {
            let result = self.frontend.compare(self.drivers, prepared, extra_flags, &masked[0], depth);
            for (change, role) in result.changes {
                comparison.changes.entry(change).or_default().insert(role);
            }
            diagnostics.extend(result.common_diagnostics);
            match result.error {
                Some(error) if depth == Depth::Deep => {
                    comparison.skip_reason.get_or_insert(format!("under --deep, {error}"));
                }
                error => comparison
                    .caveats
                    .extend(error.map(|error| format!("the frontend's acceptance of the flags: {error}"))),
            }
        }
        let unsupported =
            flags::list_unsupported_flags(&comparison.rejected_flags, &diagnostics, prepared, &command.provenance);
        comparison.changes.extend(unsupported.into_iter().map(|change| (change, BTreeSet::new())));
        masked
    }

    fn plan_both(
        &self,
        invocation: &Invocation,
        extra_flags: &[String],
        provenance: &Provenance,
    ) -> [Result<Plan, Failure>; 2] {
        let plan = if *provenance == Provenance::CommandLine {
            DriverUnderTest::plan_and_identify
        } else {
            DriverUnderTest::plan
        };
        let results: [_; 2] = if extra_flags.is_empty() {
            rayon::join(|| plan(self.drivers[0], invocation), || plan(self.drivers[1], invocation)).into()
        } else {
            let lock_baselines = || self.baselines.lock().unwrap_or_else(PoisonError::into_inner);
            let cached = lock_baselines().get(invocation).cloned();
            let before = cached.unwrap_or_else(|| self.drivers[0].plan(invocation));
            lock_baselines().insert(invocation.clone(), before.clone());
            [
                before,
                self.drivers[1]
                    .plan(&Invocation { args: add_flags(&invocation.args, extra_flags), ..invocation.clone() }),
            ]
        };
        if results.iter().any(|result| matches!(result, Err(Failure::TimedOut))) {
            self.timeout_count.fetch_add(1, Ordering::Relaxed);
        }
        results
    }

    /// A defect of one driver is a change. A refusal, or a failure of both, leaves nothing to compare.
    fn compare_failures(&self, results: [Result<Plan, Failure>; 2], comparison: &mut Comparison) {
        let change = match &results {
            [Ok(_), Err(failure)] if failure.is_driver_defect() => Change::Broken(failure.to_string()),
            [Err(failure), Ok(_)] if failure.is_driver_defect() => Change::Fixed(failure.to_string()),
            _ => {
                let failures = self
                    .drivers
                    .iter()
                    .zip(results)
                    .filter_map(|(driver, result)| Some(format!("{} {}", driver.name(), result.err()?)));
                comparison.skip_reason = Some(failures.collect::<Vec<_>>().join("; "));
                return;
            }
        };
        comparison.changes.insert(change, BTreeSet::new());
        comparison.skip_reason = evidence::find_unhealthy_driver(self.drivers);
    }
}
