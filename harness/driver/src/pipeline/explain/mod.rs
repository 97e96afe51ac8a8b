//! Finds the origins of a plan's job arguments and diagnostics, and the effect of each user argument.

mod alignment;
mod explanation;
mod target;

use alignment::align_plans;
pub use explanation::{ArgUsage, Argument, Explanation, JobDependencies, Stage};
use host::Host;
use options::{Arg, Opt as O};
use plan::{Job, Origin, Plan, Refusal};

use crate::config::profile::Profile;
use crate::pipeline::compilation::{Compilation, compile, compile_without};

/// A longer command is planned again only for the arguments that are no job argument's origin, because each
/// argument costs one plan of the whole command.
const MAX_ARGS_FOR_DEPENDENCIES: usize = 400;

/// Plans `argv`, then plans it again without each argument to find what depends on it.
///
/// With `real_plan`, a real driver's plan for the same command, the result describes that plan, and explains only what
/// the reference predicts too.
pub fn explain(
    argv: &[String],
    host: &dyn Host,
    profile: &Profile,
    real_plan: Option<Plan>,
) -> Result<Explanation, Refusal> {
    let mut compilation = compile(argv, host, profile)?;
    let (parsed, sources) = (std::mem::take(&mut compilation.parsed), std::mem::take(&mut compilation.sources));
    let (finds, [as_written, driver]) =
        (std::mem::take(&mut compilation.finds), std::mem::take(&mut compilation.triples));
    let plan = compilation.into_plan();
    let create_dependencies =
        |job: &Job| JobDependencies { args: vec![Vec::new(); job.args.as_slice().len()], ..JobDependencies::default() };
    let mut explanation = Explanation {
        jobs: plan.jobs.iter().map(create_dependencies).collect(),
        diagnostic_dependencies: plan.diagnostics().map(|_| Vec::new()).collect(),
        plan,
        target: Vec::new(),
        arguments: Vec::new(),
        finds,
    };
    let plan_without =
        |omitted: &[usize]| compile_without(argv, host, profile, omitted).ok().map(Compilation::into_plan);
    let is_origin = find_origin_args(&explanation.plan, parsed.len());
    for (index, (arg, source)) in parsed.iter().zip(sources).enumerate() {
        let is_used = is_origin[index] || arg.is(O::_HASH_HASH_HASH);
        let is_skipped = is_used && (parsed.len() > MAX_ARGS_FOR_DEPENDENCIES || arg.is(O::_HASH_HASH_HASH));
        let reduced_plan = (!is_skipped).then(|| plan_without(&[index])).flatten();
        reduced_plan.iter().for_each(|reduced_plan| add_dependencies(&mut explanation, index, reduced_plan));
        let usage = if is_used {
            ArgUsage::Used
        } else if arg.is(O::INPUT) && !arg.is_claimed() {
            ArgUsage::Ignored
        } else if !has_same_effect(Some(&explanation.plan), reduced_plan.as_ref()) {
            ArgUsage::Steered
        } else if !arg.is_claimed() {
            ArgUsage::Ignored
        } else {
            find_overriding_arg(&parsed, index, &plan_without).map_or(ArgUsage::NoEffect, ArgUsage::Overridden)
        };
        explanation.arguments.push(Argument { text: arg.to_string(), source, usage });
    }
    real_plan.into_iter().for_each(|real_plan| explanation.adopt_plan(real_plan));
    let program = argv.first().map_or("refcc", String::as_str);
    explanation.target = target::get_stages(&explanation, [&as_written, &driver], program, host, profile);
    Ok(explanation)
}

/// For each user argument, whether it is the origin of a program or a job argument.
fn find_origin_args(plan: &Plan, arg_count: usize) -> Vec<bool> {
    let mut is_origin = vec![false; arg_count];
    for job in &plan.jobs {
        for origin in job.args.as_slice().iter().map(|arg| arg.origin).chain([job.program_origin]) {
            if let Origin::Argument(index) = origin {
                is_origin[index as usize] = true;
            }
        }
    }
    is_origin
}

/// Records `arg_index` for everything that `reduced_plan`, the plan without that argument, lacks.
fn add_dependencies(explanation: &mut Explanation, arg_index: usize, reduced_plan: &Plan) {
    let jobs = explanation.plan.jobs.iter().zip(&mut explanation.jobs);
    for ((job, dependencies), job_match) in jobs.zip(align_plans(&explanation.plan, reduced_plan)) {
        let Some(job_match) = job_match else {
            dependencies.job.push(arg_index);
            continue;
        };
        for (index, arg) in job.args.as_slice().iter().enumerate() {
            if job_match.arg_indices[index].is_none() && arg.origin != Origin::Argument(arg_index as u32) {
                dependencies.args[index].push(arg_index);
            }
        }
    }
    for (diagnostic, dependencies) in explanation.plan.diagnostics().zip(&mut explanation.diagnostic_dependencies) {
        dependencies.extend(reduced_plan.diagnostics().all(|other| other.text != diagnostic.text).then_some(arg_index));
    }
}

/// Whether two plans, or two refusals, print and run the same.
fn has_same_effect(left: Option<&Plan>, right: Option<&Plan>) -> bool {
    let is_same_job =
        |(left, right): (&Job, &Job)| left.program == right.program && left.args.texts().eq(right.args.texts());
    match (left, right) {
        (Some(left), Some(right)) => {
            left.stdout == right.stdout
                && left.jobs.len() == right.jobs.len()
                && left.jobs.iter().zip(&right.jobs).all(is_same_job)
        }
        _ => left.is_none() && right.is_none(),
    }
}

/// A later argument without which the one at `index` would have had an effect.
fn find_overriding_arg(parsed: &[Arg], index: usize, plan_without: &dyn Fn(&[usize]) -> Option<Plan>) -> Option<usize> {
    let overriding_args: Vec<usize> =
        (index + 1..parsed.len()).rev().filter(|&later| sets_same_property(&parsed[index], &parsed[later])).collect();
    let last = *overriding_args.first()?;
    let has_effect_alone = || {
        let without_both = plan_without(&[&overriding_args[..], &[index]].concat());
        !has_same_effect(plan_without(&overriding_args).as_ref(), without_both.as_ref())
    };
    (parsed[index].opt() != parsed[last].opt() || has_effect_alone()).then_some(last)
}

/// Whether the arguments are one option, an option and its negation, or two levels of one group.
fn sets_same_property(earlier: &Arg, later: &Arg) -> bool {
    let get_property = |arg: &Arg| {
        arg.opt().name().to_ascii_lowercase().replacen("no-", "", 1).trim_end_matches('=').replace("pie", "pic")
    };
    let groups = [O::O_Group, O::g_Group, O::Action_Group];
    !earlier.is(O::INPUT)
        && (get_property(earlier) == get_property(later)
            || groups.iter().any(|&group| earlier.is(group) && later.is(group)))
}
