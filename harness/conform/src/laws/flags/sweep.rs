//! Tries every pair in every context.

use compare::NormalizedPlan;
use rayon::prelude::*;

use super::class::{Class, Plans};
use super::{Context, FlagCase, Pair};
use runner::{DriverRunner, Failure};

/// How many pairs share a command, once each has been tried alone.
const BATCH_SIZE: usize = 6;

/// What the sweep learnt of one pair.
pub struct PairResult {
    pub pair: Pair,
    /// The worst in any context.
    pub class: Class,
    /// The contexts that it was tried in.
    pub cases: usize,
    /// The cases that leak, or get no plan.
    pub failing_cases: Vec<FlagCase>,
}

/// Each context comes with its plan.
pub fn sweep_pairs(
    runner: &DriverRunner,
    pairs: Vec<Pair>,
    contexts: &[(Context, NormalizedPlan)],
    other_targets: &[(Context, NormalizedPlan)],
) -> Vec<PairResult> {
    let fresh = |pair| PairResult { pair, class: Class::Refused, cases: 0, failing_cases: Vec::new() };
    let mut results: Vec<_> = pairs.into_iter().map(fresh).collect();
    for (index, (context, neither)) in contexts.iter().enumerate() {
        // What the host's first command rejects, its others reject too.
        let mut known: Vec<_> = results.iter_mut().filter(|item| item.class != Class::Unknown).collect();
        known.sort_by_key(|item| item.class);
        // Neighbours in the table are related and could hide each other's defects, so a batch takes pairs far apart.
        let mut batches: Vec<Vec<&mut PairResult>> = Vec::new();
        for class in known.chunk_by_mut(|one, other| one.class == other.class) {
            let (start, count) = (batches.len(), class.len().div_ceil(if index == 0 { 1 } else { BATCH_SIZE }));
            batches.resize_with(start + count, Vec::new);
            class.iter_mut().enumerate().for_each(|(index, item)| batches[start + index % count].push(item));
        }
        batches.into_par_iter().for_each(|batch| {
            let is_unchanged =
                batch.len() > 1 && is_class_unchanged(runner, &batch, *context, neither).unwrap_or(false);
            batch.into_iter().for_each(|item| {
                if is_unchanged { item.cases += 1 } else { item.check_in_context(runner, *context, neither) }
            });
        });
    }
    results.par_iter_mut().filter(|item| item.pair.is_target_flag()).for_each(|item| {
        for (context, neither) in other_targets {
            if item.class < Class::Holds {
                item.check_in_context(runner, *context, neither);
            }
        }
    });
    results
}

/// Whether pairs of one class, all in one command, still do nothing or still keep the law.
fn is_class_unchanged(
    runner: &DriverRunner,
    batch: &[&mut PairResult],
    context: Context,
    neither: &NormalizedPlan,
) -> Result<bool, Failure> {
    let jobs = |order: &[bool]| {
        let flags =
            batch.iter().flat_map(|item| order.iter().map(|on| if *on { &*item.pair.on } else { &*item.pair.off }));
        runner
            .plan_normalized(&context.build_args(flags))
            .map(|plan| plan.get_first_error().is_none().then_some(plan.jobs))
    };
    for last in [true, false] {
        let Some(alone) = jobs(&[last])? else { return Ok(false) };
        let holds = match batch[0].class {
            Class::Inert => alone == neither.jobs,
            _ => jobs(&[last, !last, last])? == Some(alone),
        };
        if !holds {
            return Ok(false);
        }
    }
    Ok(true)
}

impl PairResult {
    fn check_in_context(&mut self, runner: &DriverRunner, context: Context, neither: &NormalizedPlan) {
        let pair = &self.pair.clone();
        let class = self.classify(runner, pair, context, neither).unwrap_or_else(|failure| {
            let orders =
                [[&pair.on, &pair.off], [&pair.off, &pair.on]].into_iter().filter(|_| failure.is_driver_defect());
            self.failing_cases.extend(orders.map(|[earlier, later]| FlagCase::new(context, earlier, later)));
            Class::Refused
        });
        (self.class, self.cases) = (self.class.max(class), self.cases + 1);
    }

    fn classify(
        &mut self,
        runner: &DriverRunner,
        pair: &Pair,
        context: Context,
        neither: &NormalizedPlan,
    ) -> Result<Class, Failure> {
        let plan = |flags: &[&str]| runner.plan_normalized(&context.build_args(flags.iter().copied()));
        let is_rejected = |plan: &NormalizedPlan| {
            let starts = ["unknown argument", "unsupported option"];
            plan.get_first_error().is_some_and(|error| starts.iter().any(|start| error.starts_with(start)))
        };
        let on = plan(&[&pair.on])?;
        if is_rejected(&on) {
            return Ok(Class::Unknown);
        }
        let off = plan(&[&pair.off])?;
        if on.jobs == neither.jobs && off.jobs == neither.jobs {
            return Ok(Class::Inert);
        }
        let (on, off, mut worst) = ((&pair.on, &on), (&pair.off, &off), Class::Inert);
        for ((first, earlier), (second, later)) in [(on, off), (off, on), (on, on), (off, off)] {
            if first == second && later.jobs == neither.jobs {
                continue;
            }
            let both = &plan(&[first, second])?;
            let class = Plans { neither, earlier, later, both }.classify();
            if class == Class::Leaks {
                self.failing_cases.push(FlagCase::new(context, first, second));
            }
            // A flag and its repetition are no two states.
            worst = worst.max(if first == second && class == Class::ThreeStates { Class::Holds } else { class });
        }
        Ok(worst)
    }
}
