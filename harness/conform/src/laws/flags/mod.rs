//! The law that of a flag and its opposite the last one wins, and that repeating a flag changes nothing.

mod case;
mod class;
mod pairs;
mod sweep;

use std::collections::BTreeMap;

pub use self::case::FlagCase;
use self::class::Class;
pub use self::pairs::{Context, Pair};
use super::{AbortReason, CheckLevel, Law, LawContext, LawReport, PairClassCount};
use crate::search::Cases;
use compare::RichText;

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let (runner, is_full) = (law_context.runner, law_context.level == CheckLevel::Full);
    // A link of C++ has a compile in it, so that context sees the most.
    let requested = [Context::LINK, Context::C, Context::CXX, Context::CUDA, Context::HIP];
    let requested = &requested[..if is_full { requested.len() } else { 1 }];
    let usable = |context: Context| {
        let plan = runner.plan_normalized(&context.build_args([])).ok()?;
        (plan.get_first_error().is_none() && !plan.jobs.is_empty()).then_some((context, plan))
    };
    let contexts: Vec<_> = requested.iter().copied().filter_map(usable).collect();
    if contexts.is_empty() {
        let reason = runner
            .plan_normalized(&requested[0].build_args([]))?
            .get_first_error()
            .unwrap_or("it printed no job")
            .to_owned();
        return Err(AbortReason::Incomplete(format!("plans no plain compile: {reason}")));
    }
    let other_targets: Vec<_> = Context::list_other_targets().filter(|_| is_full).filter_map(usable).collect();
    let results = sweep::sweep_pairs(runner, law_context.select_shard(Pair::all()), &contexts, &other_targets);

    let mut classes = BTreeMap::<Class, Vec<&Pair>>::new();
    results.iter().for_each(|item| classes.entry(item.class).or_default().push(&item.pair));
    let active = classes.range(Class::Holds..).flat_map(|(_, pairs)| pairs.iter().copied().cloned());
    let active: Vec<_> = active.collect();
    if active.is_empty() {
        return Err(AbortReason::Incomplete("has the same plan whatever the flags, so nothing was proved".into()));
    }
    let contexts: Vec<_> = contexts.iter().map(|(context, _)| *context).collect();
    let listed = results.iter().flat_map(|item| item.failing_cases.clone()).collect();
    let cases = Cases::new(listed, FlagCase::generate(&active, &contexts), law_context.seed);
    // The pairs are already those of this shard.
    let case_count = cases.count_listed() + law_context.shard.count_cases(if is_full { 400 } else { 40 });
    let mut report = law_context.search_numbered_cases(Law::Flags, cases, &Vec::from_iter(0..case_count as u64))?;
    report.cases += results.iter().map(|item| item.cases).sum::<usize>();
    let count_class = |(class, pairs): (&Class, &Vec<&Pair>)| PairClassCount {
        description: class.description().into(),
        names: pairs.iter().map(|pair| pair.on.clone()).collect(),
    };
    report.class_counts = classes.iter().rev().map(count_class).collect();
    let left_out = requested.iter().filter(|context| !contexts.contains(context));
    report.notes.extend(left_out.map(|context| RichText::from("No pair was tried with ").code(context.job).text(".")));
    Ok(report)
}
