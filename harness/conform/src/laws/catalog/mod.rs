//! The options that a driver accepts, and the contexts in which each changes its plan.

mod listing;

use std::collections::{HashMap, HashSet};

use compare::NormalizedPlan;
use options::{Arg, Visibility};
use rayon::prelude::*;
use runner::Failure;

pub(super) use self::listing::GUESSED_VALUE;
pub(crate) use self::listing::list_driver_options;
use super::flags::Context;
use super::{AbortReason, CheckLevel, LawContext};

pub const ASSEMBLER: Context = Context { job: "-c -x assembler", ..Context::C };
pub const OPENCL: Context = Context { target: "spir64", job: "-c -emit-llvm -x cl" };
pub const AARCH64: Context = Context { target: "aarch64-linux-gnu", job: "-x c" };
pub const DARWIN: Context = Context { target: "arm64-apple-macos14", job: "-x objective-c" };

/// Every option is tried in each of these.
const MAIN_CONTEXTS: [Context; 4] = [Context::LINK, ASSEMBLER, Context::CUDA, Context::HIP];
/// An option is tried in these until it has an effect in one.
const FALLBACK_CONTEXTS: [Context; 10] = [
    Context::C,
    OPENCL,
    AARCH64,
    DARWIN,
    Context { target: "armv7a-linux-gnueabihf", job: "-x c" },
    Context { target: "riscv64-linux-gnu", job: "-x c" },
    Context { target: "powerpc64le-linux-gnu", job: "-x c" },
    Context { target: "mips-linux-gnu", job: "-x c" },
    Context { target: "x86_64-pc-windows-msvc", job: "-x c++" },
    Context { target: "wasm32-wasip1", job: "-x c" },
];

const QUICK_CONTEXTS: [Context; 4] = [Context::LINK, ASSEMBLER, OPENCL, AARCH64];
const QUICK_OPTIONS: &str = "-D 1;-I 1;--include-directory=1;-fPIC;-fno-builtin;-fno-exceptions;-fno-omit-frame-pointer;\
    -ffunction-sections;-fdata-sections;-fno-slp-vectorize;-fno-strict-aliasing;-fstack-protector-strong;-fstrict-enums;\
    -fvisibility=hidden;-fobjc-sender-dependent-dispatch;-fwrapv;-g;-mavx2;-pthread;-static;-Wa,--noexecstack";

#[derive(Clone, Debug)]
pub struct Catalog {
    /// The contexts in which the driver plans a command without options.
    pub contexts: Vec<Context>,
    /// Each option that the driver accepts in the first context, and each new effect that it has in another.
    pub samples: Vec<Sample>,
}

/// One option in one context.
#[derive(Clone, Debug)]
pub struct Sample {
    pub context: Context,
    /// A separate value follows after a space.
    pub option: String,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    ChangesArguments,
    /// It changes the number of jobs or their action, as `-E` does, and so can hide the effect of another option.
    ChangesJobs,
    /// The driver crashes or hangs.
    Crashes,
}

/// What planning one option showed.
enum Screening {
    /// No context accepts it.
    Unknown,
    Rejected,
    /// With the arguments that it adds and removes.
    Accepted(Effect, Vec<String>),
}

impl Catalog {
    pub(super) fn build(law_context: &LawContext) -> Result<Self, AbortReason> {
        let runner = law_context.runner;
        let (options, contexts) = match law_context.level {
            CheckLevel::Full => (list_driver_options(runner.driver), [&MAIN_CONTEXTS[..], &FALLBACK_CONTEXTS].concat()),
            CheckLevel::Quick => (list_quick_options(), QUICK_CONTEXTS.to_vec()),
        };
        let mut options = law_context.select_shard(options);
        let mut catalog = Self { contexts: Vec::new(), samples: Vec::new() };
        let mut known_effects = HashMap::<String, HashSet<Vec<String>>>::new();
        for context in contexts {
            let is_first = context == Context::LINK;
            let baseline = match runner.plan_normalized(&context.build_args([])) {
                Ok(plan) if plan.get_first_error().is_none() && !plan.jobs.is_empty() => plan,
                Ok(plan) if is_first => {
                    let reason = plan.get_first_error().unwrap_or("it printed no job");
                    return Err(AbortReason::Incomplete(format!("plans no plain compile: {reason}")));
                }
                Err(failure) if is_first => return Err(failure.into()),
                _ => continue,
            };
            catalog.contexts.push(context);
            let is_pending =
                |option: &&String| MAIN_CONTEXTS.contains(&context) || !known_effects.contains_key(*option);
            let pending: Vec<_> = options.iter().filter(is_pending).cloned().collect();
            let screen =
                |option: &String| screen_option(runner.plan_normalized(&context.build_args([&**option])), &baseline);
            let screenings = pending.par_iter().map(screen).collect::<Result<Vec<_>, _>>()?;
            for (option, screening) in pending.into_iter().zip(screenings) {
                match screening {
                    Screening::Unknown => options.retain(|other| *other != option),
                    Screening::Rejected => {}
                    Screening::Accepted(Effect::None, _) if !is_first => {}
                    Screening::Accepted(effect, difference) => {
                        if effect == Effect::None || known_effects.entry(option.clone()).or_default().insert(difference)
                        {
                            catalog.samples.push(Sample { context, option, effect });
                        }
                    }
                }
            }
        }
        if catalog.list_active().next().is_none() {
            return Err(AbortReason::Incomplete(
                "has the same plan whatever the options, so nothing was proved".into(),
            ));
        }
        Ok(catalog)
    }

    /// The samples that have a plan.
    pub fn list_accepted(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|sample| sample.effect != Effect::Crashes)
    }

    /// The samples that change the plan.
    pub fn list_active(&self) -> impl Iterator<Item = &Sample> {
        self.list_accepted().filter(|sample| sample.effect != Effect::None)
    }
}

fn list_quick_options() -> Vec<String> {
    QUICK_OPTIONS.split(';').map(str::to_owned).collect()
}

fn screen_option(plan: Result<NormalizedPlan, Failure>, baseline: &NormalizedPlan) -> Result<Screening, Failure> {
    let plan = match plan {
        Ok(plan) => plan,
        Err(Failure::Refused(_) | Failure::Silent(0)) => return Ok(Screening::Rejected),
        Err(Failure::Crashed { .. } | Failure::TimedOut) => {
            return Ok(Screening::Accepted(Effect::Crashes, Vec::new()));
        }
        Err(failure) if failure.is_driver_defect() => return Ok(Screening::Rejected),
        Err(failure) => return Err(failure),
    };
    match plan.get_first_error() {
        Some(error) if error.starts_with("unknown argument") => return Ok(Screening::Unknown),
        Some(_) => return Ok(Screening::Rejected),
        // A query, such as `--version`.
        None if plan.jobs.is_empty() => return Ok(Screening::Unknown),
        None => {}
    }
    let (added, removed) = (plan.list_extra_args(baseline), baseline.list_extra_args(&plan));
    let effect = if plan.jobs.len() != baseline.jobs.len() || removed.iter().any(|arg| arg.starts_with("-emit-")) {
        Effect::ChangesJobs
    } else if added.is_empty() && removed.is_empty() {
        Effect::None
    } else {
        Effect::ChangesArguments
    };
    // A set, since a context with several compiles repeats each argument.
    let mut difference: Vec<_> = added.into_iter().chain(removed).map(str::to_owned).collect();
    difference.sort();
    difference.dedup();
    Ok(Screening::Accepted(effect, difference))
}

/// `None` if the built-in table lacks the option.
pub fn parse_option(option: &str) -> Option<Arg> {
    let (arg, _) =
        options::parse_one(&runner::split_args(option), Visibility::Clang.into(), plan::Origin::Printed).ok()?;
    (!matches!(arg.opt().kind(), options::Kind::Unknown | options::Kind::Input)).then_some(arg)
}

/// The option without its value, such as `-std=` for `-std=c11`.
pub fn strip_value(option: &str) -> &str {
    option.split_inclusive('=').next().and_then(|name| name.split(' ').next()).unwrap_or(option)
}

/// Whether `option`, or the option that it is an alias of, starts with one of the space-separated `prefixes`.
pub fn has_prefix(option: &str, prefixes: &str) -> bool {
    let canonical = parse_option(option).map(|arg| arg.opt().spelling()).unwrap_or_default();
    prefixes.split_whitespace().any(|prefix| option.starts_with(prefix) || canonical.starts_with(prefix))
}
