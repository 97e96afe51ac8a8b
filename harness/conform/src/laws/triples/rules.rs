//! What must hold of a triple, beyond the driver's not crashing on it.

use compare::NormalizedPlan;
use plan::{Plan, Severity};
use triple::Triple;

use super::Case;
use crate::search::{CaseFailure, CaseResult, Defect, DefectKind, TestScript};
use compare::RichText;
use plan::shell;
use runner::DriverRunner;
use runner::add_dry_run_flag;

/// Pairs of names for one architecture, which imply the same processor too.
const SYNONYMS: [[&str; 2]; 9] = [
    ["x86_64", "amd64"],
    ["aarch64", "arm64"],
    ["powerpc", "ppc"],
    ["powerpcle", "ppcle"],
    ["powerpc64", "ppc64"],
    ["powerpc64le", "ppc64le"],
    ["s390x", "systemz"],
    ["sparcv9", "sparc64"],
    ["bpfel", "bpf_le"],
];

pub fn check_normalize_twice(case: &Case, runner: &DriverRunner) -> CaseResult {
    let Some(once) = run_query(runner, &build_normalize_args(&case.triple()))? else { return Ok(()) };
    let Some(twice) = run_query(runner, &build_normalize_args(&once))?.filter(|twice| *twice != once) else {
        return Ok(());
    };
    let signature = format!("normalising twice changes {}", find_changed_component(&once, &twice));
    let text = RichText::from(format!("{signature}: ")).code(case.triple()).text(" gives ").code(&once);
    let driver = runner.format_command(&[]);
    let command = format!(
        "{driver} -print-target-triple --target=$({})",
        runner.format_command(&build_normalize_args(&case.triple()))
    );
    let script = TestScript::expect_output(&build_normalize_args(&once), std::slice::from_ref(&once), &[]);
    let script = script.add_run_line(&format!("echo {} | diff - %t", TestScript::quote(&once)));
    Err(Defect { kind: DefectKind::Law, signature, text: text.text(", which gives ").code(twice), command, script }
        .into())
}

pub fn check_effective_triple(case: &Case, runner: &DriverRunner) -> CaseResult {
    let (plan, query) = (plan_case(case, runner)?, case.build_target_args(&["-print-effective-triple"]));
    let Some(compiled) = get_cc1_triple(&plan) else { return Ok(()) };
    let Some(printed) = run_query(runner, &query)?.filter(|printed| printed != compiled) else { return Ok(()) };
    let signature = format!("the effective triple and cc1's differ in {}", find_changed_component(&printed, compiled));
    let text = RichText::from(format!("{signature}: ")).code(shell::join(case.build_target_args(&[]))).text(" prints ");
    Err(Defect {
        kind: DefectKind::Law,
        signature,
        text: text.code(printed).text(" and compiles for ").code(compiled),
        command: format!(
            "{}; {}",
            runner.format_command(&query),
            runner.format_command(&add_dry_run_flag(&case.args()))
        ),
        script: TestScript::expect_output(&query, &[compiled.to_owned()], &[])
            .add_run_line(&format!("echo {} | diff - %t", TestScript::quote(compiled))),
    }
    .into())
}

/// The other spelling is the driver's own normal form, with another name for the architecture if there is one.
pub fn check_spelling(case: &Case, runner: &DriverRunner) -> CaseResult {
    let Some(normal) = run_query(runner, &build_normalize_args(&case.triple()))? else { return Ok(()) };
    let mut other = Case { options: case.options.clone(), ..Case::new(&normal, case.job, None) };
    let synonym =
        SYNONYMS.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|name| *name == other.parts[0])?]));
    // Where normalising again changes the triple, the defect is another rule's.
    let is_settled =
        triple::normalize(&normal) == normal && !normal.contains("-unknown-gnu") && !normal.contains("-pc-gnu");
    other.parts[0] = synonym.unwrap_or(&other.parts[0]).to_owned();
    let ours = plan_case(case, runner)?;
    if !is_settled || other.parts == case.parts {
        return Ok(());
    }
    let [ours, theirs] = [(ours, case), (plan_case(&other, runner)?, &other)]
        .map(|(plan, case)| normalize_spelling(runner, &plan, case));
    let (extra, missing) = (theirs.list_extra_args(&ours), ours.list_extra_args(&theirs));
    let (signature, detail) = match (ours.get_first_error(), theirs.get_first_error()) {
        (Some(_), Some(_)) => return Ok(()),
        (Some(error), None) | (None, Some(error)) => {
            ("only one is accepted".to_owned(), RichText::default().code(error))
        }
        _ if extra.is_empty() && missing.is_empty() => return Ok(()),
        _ => {
            let detail = RichText::from("the second ").then(RichText::from_difference(&extra, &missing));
            (format!("they differ at {}", ours.find_first_difference(&theirs)), detail)
        }
    };
    let signature = format!("two spellings of one target have two plans, and {signature}");
    let text = RichText::from(format!("{signature}: ")).code(case.triple()).text(" and ").code(other.triple());
    Err(Defect {
        kind: DefectKind::Law,
        signature,
        text: text.text("; ").then(detail),
        command: format!(
            "{}; {}",
            runner.format_command(&add_dry_run_flag(&case.args())),
            runner.format_command(&add_dry_run_flag(&other.args()))
        ),
        script: TestScript::expect_difference(&other.args(), &theirs, &ours)
            .add_run_line(&TestScript::format_clang_command(&add_dry_run_flag(&case.args())))
            .add_run_line(&TestScript::format_clang_command(&add_dry_run_flag(&other.args()))),
    }
    .into())
}

fn build_normalize_args(triple: &str) -> Vec<String> {
    vec![format!("--target={triple}"), "-print-target-triple".into()]
}

fn plan_case(case: &Case, runner: &DriverRunner) -> Result<Plan, CaseFailure> {
    let args = case.args();
    runner.plan(&args).map_err(|failure| CaseFailure::from_plan(failure, runner, &args))
}

/// The output of a `-print-` flag, unless the driver rejects the command.
fn run_query(runner: &DriverRunner, args: &[String]) -> Result<Option<String>, CaseFailure> {
    let plan = runner.plan(args).map_err(|failure| CaseFailure::from_plan(failure, runner, args))?;
    Ok(plan.stdout.lines().next().filter(|_| is_accepted(&plan)).map(str::to_owned))
}

fn is_accepted(plan: &Plan) -> bool {
    plan.diagnostics().all(|diagnostic| diagnostic.severity < Severity::Error)
}

fn get_cc1_triple(plan: &Plan) -> Option<&str> {
    plan.jobs.first().filter(|_| is_accepted(plan))?.args.texts().skip_while(|arg| *arg != "-triple").nth(1)
}

/// The compile without the arguments that repeat the triple as it was spelled: the triple itself, and paths.
fn normalize_spelling(runner: &DriverRunner, plan: &Plan, case: &Case) -> NormalizedPlan {
    let mut normalized = runner.normalize_plan(plan, &case.args());
    normalized.jobs.truncate(1);
    for job in &mut normalized.jobs {
        job.retain(|arg| !arg.contains('/') && !arg.ends_with("isystem"));
        if let Some(arg) = job.iter_mut().skip_while(|arg| *arg != "-triple").nth(1) {
            let triple = Triple::new(arg.as_str());
            *arg =
                format!("{}-{}", triple.arch().name_with(triple.sub_arch()), arg.split_once('-').unwrap_or_default().1);
        }
    }
    normalized
}

/// The first thing that two triples mean differently.
fn find_changed_component(one: &str, other: &str) -> &'static str {
    let (one, other) = (Triple::new(one), Triple::new(other));
    let differences = [
        (one.os() != other.os(), "the system"),
        (one.arch() != other.arch() || one.sub_arch() != other.sub_arch(), "the architecture"),
        (one.environment() != other.environment(), "the environment"),
        (one.vendor() != other.vendor(), "the vendor"),
        (one.object_format() != other.object_format(), "the object format"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map_or("the spelling", |(_, what)| what)
}
