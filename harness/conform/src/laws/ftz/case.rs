//! One GPU compile with some flags about denormals, and what must hold of its IR.

use super::ir_facts::{attribute_flushes, bitcode_flushes, is_about_denormals, list_facts, module_flag_flushes};
use crate::search::{CaseFailure, CaseResult, Defect, DefectKind, LawCase, TestScript, list_without_each};
use compare::RichText;
use compare::ir::Module;
use plan::shell;
use runner::DriverRunner;
use runner::{add_dry_run_flag, split_args};

pub const HOSTS: [&str; 5] =
    ["x86_64-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-linux-gnu", "x86_64-w64-mingw32", "powerpc64le-linux-gnu"];
const SOURCE: &str = r#"extern "C" __attribute__((device)) void f() {} extern "C" void h() {}"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cuda,
    Hip,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub language: Language,
    pub host: &'static str,
    pub flags: Vec<&'static str>,
    /// The spelling of "flush" that every other is compared with.
    pub canonical_flush_flag: &'static str,
    /// How this driver is told to do without a toolkit's headers and libraries.
    pub no_toolkit_flags: &'static str,
}

/// What one flag requests.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Request {
    Flush,
    Keep,
    /// `-fdenormal-fp-math=`, which is about every type, and about the host too.
    Mode {
        flushes: bool,
    },
}

fn parse_request(flag: &str) -> Option<Request> {
    match flag.strip_prefix("-fdenormal-fp-math=") {
        Some(mode) => Some(Request::Mode { flushes: mode.starts_with('p') }),
        None if !flag.ends_with("-to-zero") => None,
        None => Some(if flag.starts_with("-fno-") { Request::Keep } else { Request::Flush }),
    }
}

impl Case {
    fn with_flags(&self, flags: Vec<&'static str>) -> Self {
        Self { flags, ..self.clone() }
    }

    fn args(&self, job: &str) -> Vec<String> {
        let language = match self.language {
            Language::Cuda => "-x cuda",
            Language::Hip => "--cuda-gpu-arch=gfx906 -x hip",
        };
        split_args(&format!("--target={} {job} {language} - {}", self.host, self.flags.join(" ")))
    }

    fn build_compile_args(&self, side: &str) -> Vec<String> {
        self.args(&format!("--cuda-{side}-only {} -S -emit-llvm -o -", self.no_toolkit_flags))
    }

    /// The module of the `device` side or of the `host` side.
    pub fn compile_module(&self, runner: &DriverRunner, side: &str) -> Result<Module, CaseFailure> {
        let args = self.build_compile_args(side);
        let output = runner.compile(&args, SOURCE).map_err(|failure| CaseFailure::from_run(failure, runner, &args))?;
        let module = Module::parse(&output.stdout);
        if output.status == 0 && !module.functions.is_empty() {
            return Ok(module);
        }
        let message = RichText::from(": ").code(output.stderr.lines().next().unwrap_or("it printed nothing"));
        Err(self.create_defect(runner, &args, "the compile gives no function", message))
    }

    fn create_defect(&self, runner: &DriverRunner, args: &[String], claim: &str, detail: RichText) -> CaseFailure {
        let language = if self.language == Language::Cuda { "CUDA" } else { "HIP" };
        let signature = format!("in {language}, {claim}");
        let flags = if self.flags.is_empty() {
            RichText::from("no flag")
        } else {
            RichText::default().code(self.flags.join(" "))
        };
        let text = RichText::from(format!("{signature}, with ")).then(flags).text(format!(" for {}", self.host));
        let command = format!("echo {} | {}", shell::join([SOURCE]), runner.format_command(args));
        Defect { kind: DefectKind::Law, signature, text: text.then(detail), command, script: TestScript::default() }
            .into()
    }

    /// `None` where it is ambiguous what the flags request together.
    fn get_requested_flush(&self) -> Option<bool> {
        let step = |before, request| match request {
            Request::Flush => Some(true),
            Request::Mode { flushes } => Some(flushes),
            Request::Keep if self.has_mode() && before != Some(false) => None,
            Request::Keep => Some(false),
        };
        let requests: Vec<_> = self.flags.iter().filter_map(|flag| parse_request(flag)).collect();
        requests.into_iter().fold(Some(false), step)
    }

    fn has_mode(&self) -> bool {
        self.flags.iter().any(|flag| matches!(parse_request(flag), Some(Request::Mode { .. })))
    }

    /// The attribute, the module flag and the library must agree with each other and with the flags.
    fn check_agreement(&self, runner: &DriverRunner, module: &Module) -> CaseResult {
        let fail = |args: &[String], claim: &str| Err(self.create_defect(runner, args, claim, RichText::default()));
        let disagree = |args: &[String], source_name: &str, flushes: bool| match flushes {
            true => fail(args, &format!("the attribute says flush and {source_name} does not")),
            false => fail(args, &format!("{source_name} says flush and the attribute does not")),
        };
        let (args, flushes) = (self.build_compile_args("device"), module.functions.values().any(attribute_flushes));
        if self.language == Language::Cuda && module_flag_flushes(module).unwrap_or(false) != flushes {
            return disagree(&args, "the module flag", flushes);
        }
        match self.get_requested_flush() {
            Some(true) if !flushes => return fail(&args, "the last flag asks for flushing and nothing flushes"),
            Some(false) if flushes => return fail(&args, "the code flushes although no flag in force asks for it"),
            _ => {}
        }
        if self.language == Language::Hip {
            let args = self.args("--cuda-device-only --rocm-path=%{sysroot:rocm-toolkit} -c");
            let plan = runner.plan(&args).map_err(|failure| CaseFailure::from_plan(failure, runner, &args))?;
            if bitcode_flushes(plan.jobs.iter().flat_map(|job| job.args.texts())) == Some(!flushes) {
                return disagree(&add_dry_run_flag(&args), "the ROCm bitcode", flushes);
            }
        }
        Ok(())
    }

    fn check_same_facts(
        &self,
        runner: &DriverRunner,
        side: &str,
        [ours, theirs]: [Vec<&str>; 2],
        claim: &str,
    ) -> CaseResult {
        let extra: Vec<_> = ours.iter().copied().filter(|fact| !theirs.contains(fact)).collect();
        let missing: Vec<_> = theirs.iter().copied().filter(|fact| !ours.contains(fact)).collect();
        if extra.is_empty() && missing.is_empty() {
            return Ok(());
        }
        Err(self.create_defect(
            runner,
            &self.build_compile_args(side),
            claim,
            RichText::from(": it ").then(RichText::from_difference(&extra, &missing)),
        ))
    }
}

impl LawCase for Case {
    fn check(&self, runner: &DriverRunner) -> CaseResult {
        let module = self.compile_module(runner, "device")?;
        self.check_agreement(runner, &module)?;
        if self.has_mode() {
            return Ok(());
        }
        let others: Vec<_> = self.flags.iter().copied().filter(|flag| parse_request(flag).is_none()).collect();
        let plain = self.with_flags(
            [&others[..], &[self.canonical_flush_flag][..usize::from(self.get_requested_flush() == Some(true))]]
                .concat(),
        );
        if plain.flags != self.flags {
            let plain = plain.compile_module(runner, "device")?;
            return self.check_same_facts(
                runner,
                "device",
                [list_facts(&module), list_facts(&plain)],
                "equivalent flags give other IR",
            );
        }
        // Every other spelling equals this one, so this one alone is compared across hosts and sides.
        if self.host != HOSTS[0] {
            let default = Self { host: HOSTS[0], ..self.clone() }.compile_module(runner, "device")?;
            let both = [&module, &default]
                .map(|item| list_facts(item).into_iter().filter(|fact| is_about_denormals(fact)).collect());
            self.check_same_facts(
                runner,
                "device",
                both,
                &format!("the device code differs from that for {}", HOSTS[0]),
            )?;
        }
        if others != self.flags {
            let (with, without) =
                (self.compile_module(runner, "host")?, self.with_flags(others).compile_module(runner, "host")?);
            self.check_same_facts(
                runner,
                "host",
                [list_facts(&with), list_facts(&without)],
                "the flag changes the host's code",
            )?;
        }
        Ok(())
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        let default_host = (self.host != HOSTS[0]).then(|| Self { host: HOSTS[0], ..self.clone() });
        list_without_each(&self.flags).map(|flags| self.with_flags(flags)).chain(default_host).collect()
    }
}
