//! The law that a driver looks for CUDA or ROCm only when the command needs it.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::{AbortReason, CheckLevel, Law, LawContext, LawReport};
use crate::search::{CaseFailure, CaseResult, Cases, Defect, DefectKind, LawCase, TestScript, list_without_each};
use compare::RichText;
use runner::probes::{FileAccessTrace, Purpose};
use runner::split_args;
use runner::{DriverRunner, Failure};

/// One for each of clang's toolchains that can own a detector, and some that cannot.
const HOSTS: [&str; 14] = [
    "x86_64-linux-gnu",
    "x86_64-pc-windows-msvc",
    "x86_64-w64-mingw32",
    "arm64-apple-darwin",
    "aarch64-linux-gnu",
    "x86_64-unknown-freebsd",
    "powerpc64le-linux-gnu",
    "riscv64-linux-musl",
    "aarch64-linux-android30",
    "x86_64-unknown-netbsd",
    "x86_64-unknown-openbsd",
    "x86_64-pc-cygwin",
    "arm-none-eabi",
    "wasm32-wasi",
];
const FLAGS: [&str; 10] =
    ["-O2", "-g", "-fopenmp", "-flto", "-fPIC", "-pthread", "-static", "-fsanitize=address", "-ffast-math", "-Wall"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Job {
    Compile,
    Link,
    /// Not a dry run, so that the driver's children are traced too.
    Preprocess,
    Cuda,
    Hip,
}

#[derive(Clone, Debug)]
struct Case {
    job: Job,
    host: &'static str,
    sysroot: Option<&'static str>,
    flags: Vec<&'static str>,
}

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let (runner, is_full) = (law_context.runner, law_context.level == CheckLevel::Full);
    let case = |job, host, sysroot| Case { job, host, sysroot, flags: Vec::new() };
    let mut undetected = Vec::new();
    for (job, toolkit) in [(Job::Cuda, Purpose::Cuda), (Job::Hip, Purpose::Rocm)] {
        let command = runner.create_command(&case(job, HOSTS[0], Some("workstation")).args())?;
        let survey = FileAccessTrace::record(runner.driver, &command)
            .map_err(|denied| AbortReason::Skipped(denied.to_string()))?;
        undetected.extend(survey.list_probes(toolkit).next().is_none().then_some(toolkit.name()));
        survey.result?;
    }
    let mut listed = vec![case(Job::Preprocess, HOSTS[0], None)];
    for (index, host) in HOSTS.into_iter().enumerate().take(if is_full { HOSTS.len() } else { 3 }) {
        let toolkit = if host.contains("windows") || host.contains("mingw") { "cuda-windows" } else { "workstation" };
        listed.extend([case(Job::Compile, host, Some("empty")), case(Job::Link, host, Some(toolkit))]);
        if is_full {
            listed.extend([case(Job::Compile, host, Some(toolkit)), case(Job::Link, host, None)]);
        }
        if index < if is_full { 3 } else { 1 } {
            listed.extend([Job::Cuda, Job::Hip].map(|job| case(job, host, Some(toolkit))));
        }
    }
    let sysroots = select(&[None, Some("empty"), Some("workstation"), Some("cuda-windows"), Some("rocm-usr")]);
    let random = (select(&[Job::Compile, Job::Link]), select(&HOSTS), sysroots, subsequence(&FLAGS, 1..4));
    let random = random.prop_map(|(job, host, sysroot, flags)| Case { job, host, sysroot, flags }).sboxed();
    let report = law_context.search_cases(
        Law::Lazy,
        Cases::new(listed, random, law_context.seed),
        if is_full { 24 } else { 2 },
    )?;
    if report.violations.is_empty() && !undetected.is_empty() {
        let toolkits = undetected.join(" or ");
        return Err(AbortReason::Incomplete(format!(
            "was not seen to look for {toolkits} even in a compile that needs it"
        )));
    }
    Ok(report)
}

impl Case {
    fn args(&self) -> Vec<String> {
        let job = match self.job {
            Job::Compile => "-### -c -x c",
            Job::Link => "-### -x c++",
            Job::Preprocess => "-E -x c",
            Job::Cuda => "-### -c -x cuda",
            Job::Hip => "-### -c -x hip",
        };
        let sysroot = self.sysroot.map(|name| format!("--sysroot=%{{sysroot:{name}}}")).unwrap_or_default();
        split_args(&format!("--target={} {sysroot} {job} /dev/null {}", self.host, self.flags.join(" ")))
    }
}

impl LawCase for Case {
    fn check(&self, runner: &DriverRunner) -> CaseResult {
        let args = self.args();
        let to_failure = |failure| CaseFailure::from_run(failure, runner, &args);
        let survey = FileAccessTrace::record(runner.driver, &runner.create_command(&args).map_err(to_failure)?)
            .map_err(|denied| to_failure(Failure::NotStarted(denied.to_string())))?;
        let (command, unneeded): (_, &[_]) = match self.job {
            Job::Cuda => ("a CUDA compile", &[Purpose::Rocm]),
            Job::Hip => ("a HIP compile", &[Purpose::Cuda]),
            _ => ("a command with no GPU code", &[Purpose::Cuda, Purpose::Rocm]),
        };
        let touched = unneeded.iter().filter_map(|toolkit| survey.list_probes(*toolkit).next());
        let (toolkits, paths): (Vec<_>, Vec<_>) = touched.map(|probe| (probe.purpose.name(), &probe.path)).unzip();
        if toolkits.is_empty() {
            return survey.result.map(drop).map_err(to_failure);
        }
        let signature = format!("{command} looks for {}", toolkits.join(" and "));
        let shown = |path: &&std::path::PathBuf| match survey.sysroot.as_ref().map(|root| path.strip_prefix(root)) {
            Some(Ok(rest)) => format!("<sysroot>/{}", rest.display()),
            _ => path.display().to_string(),
        };
        let text = RichText::from(format!("{signature}, for {}: ", self.host));
        let text = text.code(paths.iter().map(shown).collect::<Vec<_>>().join(" "));
        let (driver, run) =
            (plan::shell::join([runner.driver.name()]), if self.job == Job::Preprocess { " --run" } else { "" });
        let command = format!("drivecheck probes --driver {driver}{run} --{}", runner.format_args(&args));
        Err(Defect { kind: DefectKind::Law, signature, text, command, script: TestScript::default() }.into())
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        let changed = [
            self.sysroot.is_some().then(|| Self { sysroot: None, ..self.clone() }),
            (self.host != HOSTS[0]).then(|| Self { host: HOSTS[0], ..self.clone() }),
            matches!(self.job, Job::Link | Job::Preprocess).then(|| Self { job: Job::Compile, ..self.clone() }),
        ];
        list_without_each(&self.flags)
            .map(|flags| Self { flags, ..self.clone() })
            .chain(changed.into_iter().flatten())
            .collect()
    }
}
