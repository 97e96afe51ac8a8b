//! The law that `-save-temps`, and separate compile and link steps, give each tool what one step gives it.

use std::collections::BTreeSet;

use compare::{NormalizedPlan, RichText, Role, Stage, get_value, split_arguments};
use options::{Opt, Visibility};
use plan::{Job, Origin};
use runner::DriverRunner;

use super::batch::{
    Batch, Relation, TestCommand, create_violation, describe_difference, format_plan_commands, plan_accepted,
};
use super::catalog::{self, Effect, Sample, strip_value};
use super::flags::Context;
use super::{AbortReason, Law, LawContext, LawReport};
use crate::search::{CaseFailure, CaseResult};

const BATCH_SIZE: usize = 12;

/// Prefixes of cc1 arguments that only the preprocessor reads, besides those of clang's preprocessor group.
const PREPROCESSOR_ARGUMENTS: &str = "-internal- -c-isystem -cxx-isystem -objc-isystem -objcxx-isystem -isysroot -dependency- \
    -sys-header-deps -module-file-deps -header-include- -show-includes -fmacro-prefix-map= -source-date-epoch --embed-dir= \
    -ffile-reproducible -fno-file-reproducible -fdefine-target-os-macros -D -U -F -I -nostdsysteminc -nobuiltininc -nostdinc";
/// Prefixes of cc1 arguments that name a step's action, input or output.
const STEP_ARGUMENTS: &str = "-emit- -S -E -o -x -dumpdir -main-file-name -cuid= -fcuda-include-gpubinary -fembed-offload-object= \
    -split-dwarf- -object-file-name -coverage- -ftime-trace= -opt-record-file -stack-usage-file -stats-file=";
/// Prefixes of the arguments that change the object file and that an assembly file cannot record.
const OBJECT_WRITER_ARGUMENTS: &str = "-mrelax-all -mrelax-relocations --compress-debug-sections -compress-debug-sections --crel \
    -mnoexecstack -massembler- -mincremental-linker-compatible -msave-temp-labels -gdwarf64 -femit-dwarf-unwind= \
    -femit-compact-unwind-non-canonical --gsframe -mmapsyms= -msse2avx -split-dwarf-output";

#[derive(Clone, Copy, Debug)]
enum Split {
    SaveTemps,
    CompileThenLink,
}

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let catalog = law_context.get_catalog()?;
    let mut batches = Vec::new();
    for split in [Split::SaveTemps, Split::CompileThenLink] {
        let contexts = catalog.contexts.iter().copied().filter(|context| split.applies_to(*context));
        let contexts = law_context.select_shard(contexts.collect());
        batches.extend(contexts.into_iter().map(|context| Batch::without_options(split, context)));
        let is_selected = |sample: &&Sample| {
            let keeps_steps = sample.effect == Effect::ChangesArguments || sample.option.starts_with("-flto");
            keeps_steps && split.applies_to(sample.context)
        };
        batches.extend(Batch::group(&split, catalog.list_active().filter(is_selected), BATCH_SIZE));
    }
    law_context.check_batches(Law::Pipeline, &batches)
}

impl Split {
    fn applies_to(self, context: Context) -> bool {
        match self {
            Self::SaveTemps => context != catalog::ASSEMBLER,
            Self::CompileThenLink => !context.job.split(' ').any(|arg| arg == "-c"),
        }
    }
}

impl Relation for Split {
    fn check(&self, runner: &DriverRunner, command: &TestCommand) -> CaseResult {
        match self {
            _ if !self.applies_to(command.context) => Err(CaseFailure::Refused("a context without these steps".into())),
            Self::SaveTemps => check_save_temps(runner, command),
            Self::CompileThenLink => check_separate_link(runner, command),
        }
    }
}

fn check_save_temps(runner: &DriverRunner, command: &TestCommand) -> CaseResult {
    let mut lost = list_lost_arguments(runner, command)?;
    if !lost.is_empty() && !command.options.is_empty() {
        // What the context loses without options is a case of its own.
        lost = &lost - &list_lost_arguments(runner, &command.without_options())?;
    }
    let Some(&(step, _)) = lost.first() else { return Ok(()) };
    let arguments: Vec<_> =
        lost.iter().filter(|(other, _)| *other == step).map(|(_, argument)| argument.as_str()).collect();
    let text =
        RichText::default().code("-save-temps").then(command.describe_options()).text(format!(": the {step} step "));
    Err(create_violation(
        format!("{step} {}", strip_value(arguments[0])),
        text.then(RichText::from_difference(&[], &arguments)),
        format_plan_commands(runner, &[&command.build_args("", ""), &command.build_args("", "-save-temps")]),
    ))
}

/// Each argument of a one-step compile that the step that needs it lacks under `-save-temps`, with that step's name.
fn list_lost_arguments(
    runner: &DriverRunner,
    command: &TestCommand,
) -> Result<BTreeSet<(&'static str, String)>, CaseFailure> {
    let whole = list_jobs(&plan_accepted(runner, &command.build_args("", ""))?);
    let steps = list_jobs(&plan_accepted(runner, &command.build_args("", "-save-temps"))?);
    let mut lost = BTreeSet::new();
    for job in whole.iter().filter(|job| Role::of(job).stage == Stage::Compile && is_parsing(job)) {
        let has_same_target =
            |step: &&Job| ["-triple", "-target-cpu"].iter().all(|name| get_value(step, name) == get_value(job, name));
        let find_step = |is_step: fn(&Job) -> bool| steps.iter().filter(has_same_target).find(|step| is_step(step));
        let mut add_lost = |name, step: Option<&Job>, is_needed: fn(&[&str]) -> bool| {
            let Some(present) = step.map(split_arguments) else { return };
            let is_lost = |argument: &Vec<&str>| {
                is_needed(argument) && !present.iter().any(|other| is_same_argument(argument, other))
            };
            lost.extend(split_arguments(job).into_iter().filter(is_lost).map(|argument| (name, argument.join(" "))));
        };
        add_lost("compile", find_step(is_parsing), is_parser_argument);
        add_lost("assemble", find_step(|step| step.args.contains("-cc1as")), |argument| {
            starts_with_any(argument[0], OBJECT_WRITER_ARGUMENTS)
        });
    }
    Ok(lost)
}

/// cc1 and cc1as differ in the number of dashes of some options, and an output's name depends on the step.
fn is_same_argument(first: &[&str], second: &[&str]) -> bool {
    first[0].trim_start_matches('-') == second[0].trim_start_matches('-')
        && (first[1..] == second[1..] || first[0].ends_with("-output"))
}

fn is_parsing(job: &Job) -> bool {
    job.args.contains("-cc1") && !job.args.contains("-E") && get_value(job, "-x") != Some("ir")
}

fn is_parser_argument(argument: &[&str]) -> bool {
    let parsed = options::parse_one(argument, Visibility::Cc1.into(), Origin::Printed);
    let is_in_preprocessor_group =
        parsed.is_ok_and(|(arg, _)| arg.opt().lineage().any(|group| group == Opt::Preprocessor_Group));
    let is_listed = [PREPROCESSOR_ARGUMENTS, STEP_ARGUMENTS, OBJECT_WRITER_ARGUMENTS]
        .iter()
        .any(|prefixes| starts_with_any(argument[0], prefixes));
    argument[0].starts_with('-') && !is_in_preprocessor_group && !is_listed
}

fn starts_with_any(text: &str, prefixes: &str) -> bool {
    prefixes.split_whitespace().any(|prefix| text.starts_with(prefix))
}

fn list_jobs(plan: &NormalizedPlan) -> Vec<Job> {
    let create_job = |args: &Vec<String>| {
        let mut job = Job { program: args[0].clone(), ..Job::default() };
        job.args.extend(args[1..].iter().cloned(), Origin::Printed);
        job
    };
    plan.jobs.iter().map(create_job).collect()
}

fn check_separate_link(runner: &DriverRunner, command: &TestCommand) -> CaseResult {
    let args = command.build_args("", "");
    // Without `-x`, the driver takes `/dev/null` for an object file.
    let link_command = TestCommand { context: Context { job: "-x none", ..command.context }, ..command.clone() };
    let whole = plan_accepted(runner, &args)?;
    for (stage, name, step_args) in [
        (Stage::Compile, "compile", command.build_args("", "-c")),
        (Stage::Link, "link", link_command.build_args("", "")),
    ] {
        let step = plan_accepted(runner, &step_args)?;
        if let Some(change) = describe_difference(&select_stage(&step, &stage), &select_stage(&whole, &stage)) {
            let text = RichText::from(format!("a separate {name} step")).then(command.describe_options()).text(" ");
            let signature = format!("separate {name} {}", strip_value(&change.to_string()));
            return Err(create_violation(
                signature,
                text.then(change),
                format_plan_commands(runner, &[&args, &step_args]),
            ));
        }
    }
    Ok(())
}

/// The jobs of `stage`, without the names of the files that pass between steps.
fn select_stage(plan: &NormalizedPlan, stage: &Stage) -> NormalizedPlan {
    // On Darwin, one step keeps the LTO object for `dsymutil`, which a separate link does not run.
    let is_kept = |argument: &Vec<&str>| match stage {
        Stage::Compile => argument[0].starts_with("-emit-") || !starts_with_any(argument[0], STEP_ARGUMENTS),
        _ => !starts_with_any(argument[0], "<tmp> /dev/null -object_path_lto"),
    };
    let list_args = |job: &Job| split_arguments(job).into_iter().filter(is_kept).flatten().map(str::to_owned).collect();
    let jobs = list_jobs(plan).iter().filter(|job| Role::of(job).stage == *stage).map(list_args).collect();
    NormalizedPlan { jobs, ..NormalizedPlan::default() }
}
