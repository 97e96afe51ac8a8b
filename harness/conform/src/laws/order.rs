//! The law that unrelated arguments commute, and that a specific flag after an umbrella flag has its effect.

use compare::{NormalizedPlan, RichText};
use runner::DriverRunner;

use super::batch::{
    Batch, Relation, TestCommand, create_violation, describe_difference, format_plan_commands, plan_accepted,
    plan_command,
};
use super::catalog::{self, Sample, has_prefix, strip_value};
use super::flags::{Context, Pair};
use super::{AbortReason, CheckLevel, Law, LawContext, LawReport};
use crate::search::{CaseFailure, CaseResult};

const BATCH_SIZE: usize = 24;

/// Flags that every option is moved across.
struct PivotFamily {
    /// The first is that of the quick form.
    flags: &'static [&'static str],
    /// Prefixes of the options that these flags are documented to override, or to be overridden by.
    members: &'static [&'static str],
}

/// The last optimization level wins.
const OPTIMIZATION_LEVELS: &str = "-O";
/// The user manual lists these as the settings of `-ffast-math` and `-ffp-model=`.
const FLOATING_POINT_MEMBERS: &str = "-Ofast -ffast-math -fno-fast-math -ffp-model= -ffp-contract= -ffp-exception-behavior= \
    -fhonor- -fno-honor- -fmath-errno -fno-math-errno -ffinite-math-only -fno-finite-math-only -fassociative-math \
    -fno-associative-math -freciprocal-math -fno-reciprocal-math -fsigned-zeros -fno-signed-zeros -ftrapping-math \
    -fno-trapping-math -frounding-math -fno-rounding-math -fapprox-func -fno-approx-func -funsafe-math-optimizations \
    -fno-unsafe-math-optimizations -fcx- -fno-cx- -fcomplex-arithmetic= -fdenormal-fp-math";

/// Some values of `-fveclib=` are documented to imply `-fno-math-errno`.
const PIVOT_FAMILIES: [PivotFamily; 8] = [
    PivotFamily { flags: &["-O2", "-O0", "-Os"], members: &[OPTIMIZATION_LEVELS] },
    PivotFamily {
        flags: &[
            "-ffast-math",
            "-fno-fast-math",
            "-ffp-model=strict",
            "-ffp-model=fast",
            "-funsafe-math-optimizations",
        ],
        members: &[FLOATING_POINT_MEMBERS, "-fveclib="],
    },
    // `-Ofast` is `-O3 -ffast-math -fstrict-aliasing`.
    PivotFamily { flags: &["-Ofast"], members: &[OPTIMIZATION_LEVELS, FLOATING_POINT_MEMBERS, "-fno-strict-aliasing"] },
    PivotFamily { flags: &["-cl-fast-relaxed-math"], members: &[] },
    // The last debug level wins, and a DWARF version or a debugger sets one.
    PivotFamily { flags: &["-g"], members: &["-gdwarf32 -gfull -gused -g0 -g1 -g2 -g3 -ggdb -gline- -gmlt -gmodules"] },
    // The last of the position independence flags wins.
    PivotFamily { flags: &["-fPIC"], members: &["-fpic -fpie -fPIE -fno-pic -fno-PIC -fno-pie -fno-PIE"] },
    PivotFamily { flags: &["-flto"], members: &["-flto= -fno-lto"] },
    // Sanitizer lists are read from left to right.
    PivotFamily { flags: &["-fsanitize=undefined"], members: &["-fno-sanitize="] },
];

/// An umbrella flag is a family's flag that has these members.
const UMBRELLA_MEMBERS: [&str; 2] =
    [FLOATING_POINT_MEMBERS, "-fvectorize -fslp-vectorize -funroll-loops -fomit-frame-pointer"];
const UMBRELLA_FAMILY_COUNT: usize = 4;

#[derive(Clone, Debug)]
enum Order {
    /// The options commute with `flag`, which is of the family with this index.
    Commutes { flag: &'static str, family_index: usize },
    /// Moving `-lm` before the source changes nothing but its position in the link.
    LibraryPosition,
    /// If the two flags of `pair` give different plans, they also do after `umbrella`.
    KeepsEffect { umbrella: &'static str, pair: Pair },
}

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let (catalog, is_full) = (law_context.get_catalog()?, law_context.level == CheckLevel::Full);
    let is_member = |pair: &Pair| UMBRELLA_MEMBERS.iter().any(|members| has_prefix(&pair.on, members));
    let pairs = law_context.select_shard(Pair::all().into_iter().filter(is_member).collect());
    let mut batches = Vec::new();
    for (family_index, family) in PIVOT_FAMILIES.iter().enumerate() {
        let is_unrelated = |sample: &&Sample| !family.members.iter().any(|members| has_prefix(&sample.option, members));
        let unrelated: Vec<_> = catalog.list_accepted().filter(is_unrelated).collect();
        for &flag in &family.flags[..if is_full { family.flags.len() } else { 1 }] {
            batches.extend(Batch::group(
                &Order::Commutes { flag, family_index },
                unrelated.iter().copied(),
                BATCH_SIZE,
            ));
            let context = if flag.starts_with("-cl-") { catalog::OPENCL } else { Context::C };
            let has_pairs = family_index < UMBRELLA_FAMILY_COUNT && (is_full || flag == "-ffast-math");
            let relations = pairs
                .iter()
                .filter(|_| has_pairs)
                .map(|pair| Order::KeepsEffect { umbrella: flag, pair: pair.clone() });
            batches.extend(relations.map(|relation| Batch::without_options(relation, context)));
        }
    }
    // On another target, many of the host's options are errors.
    for context in [Context::LINK, catalog::AARCH64] {
        let host_samples = catalog.list_accepted().filter(|sample| sample.context == Context::LINK);
        let samples: Vec<_> = host_samples.map(|sample| Sample { context, ..sample.clone() }).collect();
        batches.extend(Batch::group(&Order::LibraryPosition, &samples, BATCH_SIZE));
    }
    law_context.check_batches(Law::Order, &batches)
}

impl Relation for Order {
    fn check(&self, runner: &DriverRunner, command: &TestCommand) -> CaseResult {
        match self {
            Self::Commutes { flag, family_index } => {
                let subject = RichText::from("moving ").code(*flag).text(" after ").code(command.format_options());
                let signature = format!("{} {family_index}", strip_value(&command.format_options()));
                compare_orders(runner, [&command.build_args(flag, ""), &command.build_args("", flag)], subject, |_| {
                    signature
                })
            }
            Self::LibraryPosition => {
                let (first, mut second) = (command.build_args("", "-lm"), command.build_args("", ""));
                second.insert(1, "-lm".into());
                let subject =
                    RichText::from("moving ").code("-lm").text(" before the source").then(command.describe_options());
                // The options that show one defect differ only in the quoted part of their diagnostics.
                compare_orders(runner, [&first, &second], subject, |change| {
                    change.split('\'').next().unwrap_or_default().into()
                })
            }
            Self::KeepsEffect { umbrella, pair } => check_effect(runner, command.context, umbrella, pair),
        }
    }
}

fn compare_orders(
    runner: &DriverRunner,
    commands: [&[String]; 2],
    subject: RichText,
    compute_signature: impl FnOnce(&str) -> String,
) -> CaseResult {
    let (before, after) = (plan_command(runner, commands[0])?, plan_command(runner, commands[1])?);
    let has_jobs = !before.jobs.is_empty() && !after.jobs.is_empty();
    let job_change = describe_difference(&after, &before).filter(|_| has_jobs);
    let change = job_change
        .or_else(|| find_new_diagnostic(&after, &before).map(|text| RichText::from("adds the diagnostic ").code(text)))
        .or_else(|| {
            find_new_diagnostic(&before, &after).map(|text| RichText::from("loses the diagnostic ").code(text))
        });
    match change {
        Some(change) => Err(create_violation(
            compute_signature(&change.to_string()),
            subject.text(" ").then(change),
            format_plan_commands(runner, &commands),
        )),
        None if has_jobs => Ok(()),
        None => Err(CaseFailure::Refused("a command without jobs".into())),
    }
}

fn find_new_diagnostic<'a>(plan: &'a NormalizedPlan, other: &NormalizedPlan) -> Option<&'a str> {
    // A diagnostic about two options may name them in the order of the command.
    let sort_tokens = |text: &str| std::collections::BTreeSet::from_iter(runner::split_args(text));
    let is_new = |text: &&str| !other.diagnostics.iter().any(|(_, known)| sort_tokens(known) == sort_tokens(text));
    plan.diagnostics.iter().map(|(_, text)| text.as_str()).find(is_new)
}

fn check_effect(runner: &DriverRunner, context: Context, umbrella: &str, pair: &Pair) -> CaseResult {
    let have_same_jobs = |[first, second]: &[Vec<String>; 2]| {
        Ok::<_, CaseFailure>(plan_accepted(runner, first)?.jobs == plan_accepted(runner, second)?.jobs)
    };
    let flags = [pair.on.as_str(), &pair.off];
    let commands = flags.map(|flag| context.build_args([umbrella, flag]));
    if !have_same_jobs(&commands)? || have_same_jobs(&flags.map(|flag| context.build_args([flag])))? {
        return Ok(());
    }
    let text = RichText::default()
        .code(&pair.on)
        .text(" and ")
        .code(&pair.off)
        .text(" give the same jobs after ")
        .code(umbrella);
    Err(create_violation(pair.on.clone(), text, format_plan_commands(runner, &[&commands[0], &commands[1]])))
}
