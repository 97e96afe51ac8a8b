//! The law that every way to request flushing denormals to zero gives the same device code, and the same host code.

mod case;
mod ir_facts;

use proptest::prelude::*;
use proptest::sample::select;
use rayon::prelude::*;

use self::case::{Case, HOSTS, Language};
use super::{AbortReason, CheckLevel, Law, LawContext, LawReport, Violation};
use crate::search::{CaseFailure, Cases};
use compare::RichText;
use runner::{DriverRunner, Failure};
use runner::{add_dry_run_flag, split_args};

const FLUSH: [&str; 2] = ["-fgpu-flush-denormals-to-zero", "-fcuda-flush-denormals-to-zero"];
const KEEP: [&str; 2] = ["-fno-gpu-flush-denormals-to-zero", "-fno-cuda-flush-denormals-to-zero"];
const MODES: [&str; 4] = [
    "-fdenormal-fp-math=ieee",
    "-fdenormal-fp-math=preserve-sign",
    "-fdenormal-fp-math=positive-zero",
    "-fdenormal-fp-math=dynamic",
];
const UNRELATED: [&str; 3] = ["-ffast-math", "-ffp-contract=off", "-fno-math-errno"];
/// Before this release `-fdenormal-fp-math=` had nothing to do with a GPU's flushing.
const FIRST_RELEASE_WITH_MODES: u32 = 11;

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let (runner, is_full) = (law_context.runner, law_context.level == CheckLevel::Full);
    let (flush, keep) = (filter_accepted_flags(runner, &FLUSH)?, filter_accepted_flags(runner, &KEEP)?);
    let Some(&plain_flush) = flush.first() else {
        return Ok(LawReport {
            cases: 1,
            violations: vec![create_missing_flag_violation(runner)],
            ..LawReport::default()
        });
    };
    let has_modes = runner.driver.identity().release().is_none_or(|release| release >= FIRST_RELEASE_WITH_MODES);
    let modes = if has_modes { filter_accepted_flags(runner, &MODES)? } else { Vec::new() };
    let bare = filter_accepted_flags(runner, &["-nogpuinc -nogpulib"])?.pop().unwrap_or("-nocudainc -nocudalib");

    let hosts = &HOSTS[..if is_full { HOSTS.len() } else { 2 }];
    let plain = |language| {
        hosts.iter().map(move |host| Case {
            language,
            host,
            flags: Vec::new(),
            canonical_flush_flag: plain_flush,
            no_toolkit_flags: bare,
        })
    };
    let plain: Vec<_> = [Language::Cuda, Language::Hip].into_iter().flat_map(plain).collect();
    let (usable, left_out): (Vec<_>, Vec<_>) =
        plain.into_par_iter().partition(|case| case.compile_module(runner, "device").is_ok());
    if usable.is_empty() {
        return Err(match left_out[0].compile_module(runner, "device") {
            Err(CaseFailure::Defect(defect)) => {
                AbortReason::Incomplete(format!("compiles no GPU code: {}", defect.text))
            }
            Err(CaseFailure::Aborted(failure)) => failure.into(),
            _ => AbortReason::Skipped("the driver does not model compiling GPU code".into()),
        });
    }

    let toggles = [&flush[..], &keep].concat();
    let mut listed = Vec::new();
    for case in &usable {
        let is_default_host = case.host == HOSTS[0];
        let mut lines = vec![Vec::new()];
        lines.extend(toggles.iter().map(|flag| vec![*flag]));
        lines.extend(keep.iter().flat_map(|keep| [vec![plain_flush, keep], vec![keep, plain_flush]]));
        lines.truncate(if is_full || is_default_host { lines.len() } else { 2 });
        let modes = modes.iter().filter(|_| is_default_host);
        lines.extend(modes.flat_map(|mode| [vec![*mode], vec![mode, plain_flush], vec![plain_flush, mode]]));
        listed.extend(lines.into_iter().map(|flags| Case { flags, ..case.clone() }));
    }
    let flags = prop::collection::vec(select([&toggles[..], &toggles, &UNRELATED].concat()), 2..6);
    let random = (select(usable), flags).prop_map(|(case, flags)| Case { flags, ..case }).sboxed();
    let cases = Cases::new(listed, random, law_context.seed);
    let mut report = law_context.search_cases(Law::Ftz, cases, if is_full { 32 } else { 4 })?;
    if !left_out.is_empty() {
        let names: Vec<_> = left_out.iter().map(|case| format!("{:?} for {}", case.language, case.host)).collect();
        let note = format!("Flushing was not checked where the driver compiles nothing: {}.", names.join(", "));
        report.notes.push(note.replace("Cuda", "CUDA").replace("Hip", "HIP").into());
    }
    Ok(report)
}

fn build_trivial_compile(flags: &str) -> Vec<String> {
    split_args(&format!("--target={} -c -x c /dev/null {flags}", HOSTS[0]))
}

/// The flags that the driver takes without an error.
fn filter_accepted_flags(runner: &DriverRunner, flags: &[&'static str]) -> Result<Vec<&'static str>, Failure> {
    let mut known = Vec::new();
    for flag in flags {
        known
            .extend(runner.plan_normalized(&build_trivial_compile(flag))?.get_first_error().is_none().then_some(*flag));
    }
    Ok(known)
}

fn create_missing_flag_violation(runner: &DriverRunner) -> Violation {
    Violation {
        heading: String::new(),
        subject_name: String::new(),
        text: RichText::from("the driver takes neither ").code(FLUSH[0]).text(" nor ").code(FLUSH[1]),
        command: runner.format_command(&add_dry_run_flag(&build_trivial_compile(FLUSH[1]))),
    }
}
