//! The law that an option that changes code generation reaches the LTO link or is recorded in the IR.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use compare::{NormalizedPlan, RichText};
use plan::shell;
use rayon::prelude::*;
use runner::DriverRunner;

use super::batch::{
    Batch, Relation, TestCommand, create_violation, create_work_directory, format_plan_commands, plan_accepted,
};
use super::catalog::{Effect, Sample, has_prefix, strip_value};
use super::flags::Context;
use super::{AbortReason, Law, LawContext, LawReport};
use crate::search::{CaseFailure, CaseResult};

const BATCH_SIZE: usize = 6;
/// The ThinLTO pre-link pipeline leaves vectorization and unrolling to the link, so its IR shows only what is recorded.
const LTO_FLAGS: &str = "-O2 -flto=thin";
const ASSEMBLY_FLAGS: &str = "-O2 -S -o -";
const IR_FLAGS: &str = "-O2 -flto=thin -S -emit-llvm -o -";

/// Has data of each kind, a call, a jump table, and work for both vectorizers. It is valid C and C++.
const SOURCE: &str = "int z, d = 1; __thread int t; int e(const char *); \
    void s(double *__restrict a, double *b) { a[0] = b[0] / b[2]; a[1] = b[1] / b[3]; } \
    void l(int *a) { for (int i = 0; i < 64; i++) a[i] += i; } \
    int j(int x) { switch (x) { case 0: return e(\"a\"); case 1: return t; case 2: return z; case 3: return d; \
    case 4: __builtin_trap(); } return e(0) + 1; }";

/// Prefixes of options that the law does not apply to: they change only how assembly is printed, or turn LTO off.
const EXEMPT_OPTIONS: &str = "-masm= -mregnames  -fverbose-asm -fno-verbose-asm -fno-integrated-as -fno-dwarf-directory-asm \
    -fno-preserve-as-comments -fbinutils-version= -fno-lto -flto";

/// Caches the output of each command without options.
#[derive(Clone, Debug, Default)]
struct ReachesLto(Arc<Mutex<HashMap<Vec<String>, String>>>);

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let (runner, relation) = (law_context.runner, ReachesLto::default());
    let control = TestCommand { context: Context::LINK, options: vec!["-O0".into()] };
    if !relation.changes_output(runner, &control, ASSEMBLY_FLAGS)? {
        return Err(AbortReason::Incomplete(
            "generates the same code at `-O0` and `-O2`, so nothing was proved".into(),
        ));
    }
    let catalog = law_context.get_catalog()?;
    let (mut candidates, mut forwarded_count) = (Vec::new(), 0);
    for &context in
        catalog.contexts.iter().filter(|context| context.target.contains("linux") && context.job.starts_with("-x"))
    {
        let plan_link = |option: Option<&str>| {
            plan_accepted(runner, &context.build_args([LTO_FLAGS].into_iter().chain(option))).ok()
        };
        let Some(baseline) = plan_link(None) else { continue };
        let is_selected = |sample: &&Sample| {
            sample.context == context
                && sample.effect != Effect::ChangesJobs
                && !has_prefix(&sample.option, EXEMPT_OPTIONS)
        };
        let samples: Vec<_> = catalog.list_accepted().filter(is_selected).collect();
        let plans: Vec<_> = samples.par_iter().map(|sample| plan_link(Some(&sample.option))).collect();
        for (sample, plan) in samples.into_iter().zip(plans) {
            let Some(plan) = plan.filter(|plan| sample.effect != Effect::None || plan.jobs != baseline.jobs) else {
                continue;
            };
            if has_same_link(&plan, &baseline) { candidates.push(sample) } else { forwarded_count += 1 }
        }
    }
    let mut report = law_context.check_batches(Law::Lto, &Batch::group(&relation, candidates, BATCH_SIZE))?;
    report.cases += forwarded_count;
    Ok(report)
}

fn has_same_link(first: &NormalizedPlan, second: &NormalizedPlan) -> bool {
    first.jobs.last() == second.jobs.last()
}

impl Relation for ReachesLto {
    fn check(&self, runner: &DriverRunner, command: &TestCommand) -> CaseResult {
        if !command.context.job.starts_with("-x") {
            return Err(CaseFailure::Refused("a context without a link".into()));
        } else if !self.changes_output(runner, command, ASSEMBLY_FLAGS)? {
            return Ok(());
        } else if command.options.len() > 1 {
            return Err(CaseFailure::Refused("several options, of which one may hide another in the IR".into()));
        } else if self.changes_output(runner, command, IR_FLAGS)? {
            return Ok(());
        }
        let (baseline, options) = (command.without_options(), command.format_options());
        let link_args = command.build_args(LTO_FLAGS, "");
        if !has_same_link(
            &plan_accepted(runner, &link_args)?,
            &plan_accepted(runner, &baseline.build_args(LTO_FLAGS, ""))?,
        ) {
            return Ok(());
        }
        let format_checksum = |flags| {
            let compile = runner.format_command(&build_stdin_args(&baseline, flags));
            format!("for f in '' {}; do echo \"$s\" | {compile} $f | cksum; done", shell::quote(&options))
        };
        let reproducer = format!(
            "s={}; {}; {}; {}",
            shell::quote(SOURCE),
            format_checksum(ASSEMBLY_FLAGS),
            format_checksum(IR_FLAGS),
            format_plan_commands(runner, &[&link_args])
        );
        let text = RichText::default()
            .code(&options)
            .text(" changes the generated code, but with LTO neither the IR nor the link has it");
        Err(create_violation(strip_value(&options).to_owned(), text, reproducer))
    }
}

impl ReachesLto {
    fn changes_output(&self, runner: &DriverRunner, command: &TestCommand, flags: &str) -> Result<bool, CaseFailure> {
        let lock_cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let baseline_args = build_stdin_args(&command.without_options(), flags);
        let cached = lock_cache().get(&baseline_args).cloned();
        let baseline = cached.map_or_else(|| compile_source(runner, &baseline_args), Ok)?;
        lock_cache().insert(baseline_args, baseline.clone());
        Ok(compile_source(runner, &build_stdin_args(command, flags))? != baseline)
    }
}

fn build_stdin_args(command: &TestCommand, flags: &str) -> Vec<String> {
    command.build_args(flags, "").into_iter().map(|arg| if arg == "/dev/null" { "-".into() } else { arg }).collect()
}

/// The output for [`SOURCE`]. A command that fails has no verdict here: the law `cc1` reports crashes.
fn compile_source(runner: &DriverRunner, args: &[String]) -> Result<String, CaseFailure> {
    let directory = create_work_directory(runner)?;
    match runner
        .in_directory(directory.path())
        .compile(&[args, &["-fno-crash-diagnostics".to_owned()]].concat(), SOURCE)
    {
        Ok(output) if output.status == 0 && !output.stdout.is_empty() => Ok(output.stdout),
        Ok(output) => {
            Err(CaseFailure::Refused(format!("this compile: {}", output.stderr.lines().next().unwrap_or("no output"))))
        }
        Err(failure) if failure.is_driver_defect() => Err(CaseFailure::Refused(failure.to_string())),
        Err(failure) => Err(CaseFailure::from_run(failure, runner, args)),
    }
}
