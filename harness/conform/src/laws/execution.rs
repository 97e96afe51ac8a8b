//! The law that a driver runs the jobs, and prints the warnings, that `-###` prints.

use compare::{NormalizedPlan, RichText};
use plan::{Job, Origin, Plan, Severity};
use process::Execution;
use runner::{DriverRunner, Failure, Output};

use super::batch::{
    Batch, Relation, TestCommand, convert_io_error, create_violation, create_work_directory, describe_difference,
    format_plan_commands,
};
use super::catalog::{Effect, Sample, has_prefix};
use super::flags::Context;
use super::spelling::SPECIAL_TEXTS;
use super::{AbortReason, CheckLevel, Law, LawContext, LawReport};
use crate::search::{CaseFailure, CaseResult};

const BATCH_SIZE: usize = 24;
const SOURCE_NAME: &str = "a.c";
/// Without this, the frontend runs inside the driver's process, where a trace does not see its arguments.
const SEPARATE_PROCESS_FLAG: &str = "-fno-integrated-cc1";
/// A cache adds these to store colored diagnostics. They change no output file.
const IGNORED_ARGUMENTS: [&str; 2] = ["-fcolor-diagnostics", "-fno-color-diagnostics"];
/// Prefixes of options that undo [`SEPARATE_PROCESS_FLAG`], or with which the driver is asked to run nothing.
const EXEMPT_OPTIONS: &str = "-fintegrated-cc1 -fdriver-only";

/// Options whose meaning depends on their position.
const POSITIONAL_OPTIONS: [&str; 3] = [
    "--start-no-unused-arguments -L. -Wl,-z,now --end-no-unused-arguments -rdynamic",
    "-DA=1 -UA -DB -Ib -Ia -isystem d -isystem c -Xclang -DC",
    "-O2 -O1 -fno-builtin -Wall -Wno-unused -Wunused -fwrapv -fno-wrapv",
];
const FULL_CONTEXTS: [Context; 6] = [
    Context::CXX,
    Context { job: "-E -x c", ..Context::C },
    Context { job: "-c -save-temps -x c", ..Context::C },
    Context { job: "-shared -nostdlib -x c", ..Context::C },
    Context { job: "-nogpuinc -nogpulib --cuda-device-only -S -x hip", ..Context::C },
    Context { job: "-nogpuinc -nogpulib --cuda-host-only -c -x cuda", ..Context::C },
];

/// Holds arguments that follow the options, and that may contain spaces.
#[derive(Clone, Debug, Default)]
struct RunsPlan(Vec<String>);

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let runner = law_context.runner;
    if let Err(denied) = runner.driver.launcher().trace_executions(&runner.create_command(&["--version".into()])?) {
        return Err(AbortReason::Skipped(denied.to_string()));
    }
    let is_full = law_context.level == CheckLevel::Full;
    let macros = SPECIAL_TEXTS.iter().enumerate().map(|(index, text)| format!("-DS{index}={text}"));
    let (macros, mut batches) = (RunsPlan(macros.collect()), Vec::new());
    let plain_compile = TestCommand { context: Context::C, options: Vec::new() };
    if let Err(failure @ CaseFailure::Refused(_)) = RunsPlan::default().check(runner, &plain_compile) {
        return Err(failure.into());
    }
    let contexts = [Context::C].into_iter().chain(FULL_CONTEXTS.into_iter().filter(|_| is_full));
    for context in contexts {
        batches.push(Batch::without_options(macros.clone(), context));
        batches.extend(POSITIONAL_OPTIONS.map(|options| Batch::new(RunsPlan::default(), context, [options])));
    }
    let mut batches = law_context.select_shard(batches);
    if is_full {
        let is_selected = |sample: &&Sample| {
            sample.context == Context::LINK
                && sample.effect == Effect::ChangesArguments
                && !has_prefix(&sample.option, EXEMPT_OPTIONS)
        };
        let samples = law_context.get_catalog()?.list_active().filter(is_selected);
        let samples: Vec<_> = samples.map(|sample| Sample { context: Context::CXX, ..sample.clone() }).collect();
        batches.extend(Batch::group(&RunsPlan::default(), &samples, BATCH_SIZE));
    }
    law_context.check_batches(Law::Execution, &batches)
}

impl Relation for RunsPlan {
    fn check(&self, runner: &DriverRunner, command: &TestCommand) -> CaseResult {
        let mut args = [command.build_args(SEPARATE_PROCESS_FLAG, ""), self.0.clone()].concat();
        args.iter_mut().filter(|arg| *arg == "/dev/null").for_each(|arg| *arg = SOURCE_NAME.into());
        let directory = create_work_directory(runner)?;
        // The directory's random name makes the source unique, so that no cache has its result.
        let unique_name = directory.path().file_name().unwrap_or_default().to_string_lossy().replace('.', "_");
        std::fs::write(directory.path().join(SOURCE_NAME), format!("extern int {unique_name};\n"))
            .map_err(convert_io_error)?;
        let runner = &runner.in_directory(directory.path());

        // The real run comes first, since a cache may store what it does under `-###`.
        let to_failure = |failure| CaseFailure::from_run(failure, runner, &args);
        let trace = runner.driver.launcher().trace_executions(&runner.create_command(&args).map_err(to_failure)?);
        let trace = trace.map_err(|denied| to_failure(Failure::NotStarted(denied.to_string())))?;
        let output =
            Output::from_outcome(process::Outcome { stdout: Vec::new(), ..trace.outcome }).map_err(|failure| {
                match failure {
                    Failure::InvalidUtf8 | Failure::Crashed { .. } => CaseFailure::Refused(failure.to_string()),
                    _ => to_failure(failure),
                }
            })?;
        let planned = runner.plan(&args).map_err(|failure| CaseFailure::from_plan(failure, runner, &args))?;
        if planned.jobs.is_empty() || planned.diagnostics().any(|diagnostic| diagnostic.severity >= Severity::Error) {
            return Err(CaseFailure::Refused("a command that the driver rejects".into()));
        }
        let Some(change) = describe_deviation(runner, &args, planned, &trace.executions, &output) else {
            return Ok(());
        };
        let reproducer = format!(
            "echo \"extern int x$$;\" > {SOURCE_NAME} && strace -f -qq -s 999 -e trace=execve {}; {}",
            runner.format_command(&args),
            format_plan_commands(runner, &[&args])
        );
        let text = RichText::from("compared with ")
            .code("-###")
            .text(", the real run")
            .then(command.describe_options())
            .text(" ");
        Err(create_violation(change.to_string(), text.then(change), reproducer))
    }
}

fn describe_deviation(
    runner: &DriverRunner,
    args: &[String],
    mut planned: Plan,
    executions: &[Execution],
    output: &Output,
) -> Option<RichText> {
    let mut remaining: Vec<_> = executions.iter().skip(1).map(convert_to_job).collect();
    let executed: Vec<_> = planned.jobs.iter().map_while(|job| take_closest_job(&mut remaining, job)).collect();
    // A failed job ends the run.
    if executed.len() < planned.jobs.len() && (output.status == 0 || executed.is_empty()) {
        let program = planned.jobs[executed.len()].program.rsplit('/').next().unwrap_or_default();
        return Some(RichText::from("does not run the job of ").code(program));
    }
    planned.jobs.truncate(executed.len());
    let actual = Plan { jobs: executed, ..Plan::parse("", &output.stderr, output.status) };
    let [actual_warnings, planned_warnings] = [&actual, &planned].map(list_driver_warnings);
    let [actual, expected] =
        [&actual, &planned].map(|plan| remove_ignored_arguments(runner.normalize_plan(plan, args)));
    let find_new =
        |warnings: &[String], known: &[String]| warnings.iter().find(|warning| !known.contains(warning)).cloned();
    describe_difference(&actual, &expected)
        .or_else(|| {
            (actual.jobs != expected.jobs)
                .then(|| RichText::from("reorders ").code(actual.find_first_difference(&expected)))
        })
        .or_else(|| {
            find_new(&actual_warnings, &planned_warnings).map(|text| RichText::from("adds the warning ").code(text))
        })
        .or_else(|| {
            find_new(&planned_warnings, &actual_warnings).map(|text| RichText::from("loses the warning ").code(text))
        })
}

fn convert_to_job(execution: &Execution) -> Job {
    let mut job = Job { program: execution.program.display().to_string(), ..Job::default() };
    job.args.extend(execution.argv.iter().skip(1).map(|arg| arg.to_string_lossy().into_owned()), Origin::Printed);
    job
}

/// Removes the execution of `planned`'s tool that shares the most arguments with it. A wrapper may run others too.
fn take_closest_job(executed: &mut Vec<Job>, planned: &Job) -> Option<Job> {
    let identify_tool = |job: &Job| {
        let mode = job.args.texts().next().filter(|arg| arg.starts_with("-cc1")).map(str::to_owned);
        (job.program.rsplit('/').next().map(str::to_owned), mode)
    };
    let count_shared = |job: &Job| job.args.texts().filter(|arg| planned.args.contains(arg)).count();
    let candidates = executed.iter().enumerate().filter(|(_, job)| identify_tool(job) == identify_tool(planned));
    let (index, _) = candidates.rev().max_by_key(|(_, job)| count_shared(job))?;
    Some(Job { program: planned.program.clone(), ..executed.remove(index) })
}

/// The warnings that start with the driver's name and end with their option. Those of other tools do not.
fn list_driver_warnings(plan: &Plan) -> Vec<String> {
    let is_from_driver = |diagnostic: &&plan::Diagnostic| {
        !diagnostic.program.is_empty()
            && !diagnostic.program.contains([':', '<', '\x1b'])
            && diagnostic.text.contains("[-W")
    };
    plan.diagnostics().filter(is_from_driver).map(|diagnostic| diagnostic.text.clone()).collect()
}

fn remove_ignored_arguments(mut plan: NormalizedPlan) -> NormalizedPlan {
    plan.jobs.iter_mut().for_each(|job| job.retain(|arg| !IGNORED_ARGUMENTS.contains(&arg.as_str())));
    plan
}
