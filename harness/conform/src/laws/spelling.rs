//! The law that every way to write an option gives the same plan, and that its text reaches the tool unchanged.

use compare::{NormalizedPlan, RichText};
use options::Kind;
use plan::shell;
use runner::DriverRunner;

use super::batch::{
    Batch, Relation, TestCommand, convert_io_error, create_violation, create_work_directory, describe_difference,
    format_plan_commands, plan_accepted, plan_command,
};
use super::catalog::{Effect, Sample, has_prefix, parse_option, strip_value};
use super::flags::Context;
use super::{AbortReason, CheckLevel, Law, LawContext, LawReport};
use crate::search::{CaseFailure, CaseResult};

const BATCH_SIZE: usize = 16;
const DEVICE_FLAG: &str = "-fcuda-is-device";

/// Texts that a wrapper changes if it passes them through a shell, or splits or decodes them.
pub(super) const SPECIAL_TEXTS: [&str; 8] = ["\"x\"", "a b", "a\\b", "é日本", "'x'", "$x", "a  ;b", "(x)*#%s"];
/// Arguments that pass the text that is appended to the last one to a tool.
const TEXT_OPTIONS: [&[&str]; 5] = [&["-DS="], &["-I", "d"], &["-Xlinker", "d"], &["-Wl,-rpath,d"], &["-o", "d"]];

/// Prefixes of options that select toolchains, inputs or actions for the whole command, so `-Xarch_` cannot apply.
const WHOLE_COMMAND_OPTIONS: &str = "--offload -foffload -fgpu- -fcuda- -fhip- --hip --cuda --rocm --gpu- --no-offload -fopenmp \
    -fsycl --sysroot --gcc- -resource-dir -B -march= -m16 -m32 -mx32 -miamcu -cuid= -fuse-cuid= -no-integrated-cpp";

#[derive(Clone, Debug)]
enum Spelling {
    /// The options give the same jobs as these other arguments.
    Alternative(String),
    File(Source),
    /// `-Xarch_device` or `-Xarch_host` before each option gives that side the job that the bare options give it.
    Xarch {
        is_device: bool,
    },
    Text {
        option: &'static [&'static str],
        text: &'static str,
        source: Source,
    },
}

/// Where the driver reads the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    CommandLine,
    ResponseFile,
    ConfigFile,
}

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let (catalog, is_full) = (law_context.get_catalog()?, law_context.level == CheckLevel::Full);
    let mut batches = Vec::new();
    for sample in catalog.list_accepted() {
        let relations = list_alternatives(&sample.option).into_iter().map(Spelling::Alternative);
        batches.extend(relations.map(|relation| Batch::new(relation, sample.context, [&sample.option])));
    }
    for source in [Source::ResponseFile, Source::ConfigFile] {
        // The masks keep a compilation unit ID only if it is on the command line.
        let samples = catalog.list_active().filter(|sample| !sample.option.starts_with("-cuid="));
        batches.extend(Batch::group(&Spelling::File(source), samples, BATCH_SIZE));
    }
    let is_per_side = |sample: &&Sample| {
        sample.effect == Effect::ChangesArguments
            && sample.context == Context::LINK
            && !sample.option.contains(' ')
            && !has_prefix(&sample.option, WHOLE_COMMAND_OPTIONS)
    };
    if catalog.contexts.contains(&Context::HIP) || !is_full {
        let samples = catalog.list_active().filter(is_per_side);
        let samples: Vec<_> = samples.map(|sample| Sample { context: Context::HIP, ..sample.clone() }).collect();
        for is_device in [false, true] {
            batches.extend(Batch::group(&Spelling::Xarch { is_device }, &samples, BATCH_SIZE));
        }
    }
    let mut texts = Vec::new();
    for source in [Source::CommandLine, Source::ResponseFile, Source::ConfigFile] {
        for option in &TEXT_OPTIONS[..if is_full { TEXT_OPTIONS.len() } else { 1 }] {
            texts.extend(
                SPECIAL_TEXTS
                    .map(|text| Batch::without_options(Spelling::Text { option, text, source }, Context::LINK)),
            );
        }
    }
    batches.extend(law_context.select_shard(texts));
    law_context.check_batches(Law::Spelling, &batches)
}

/// The spellings that the built-in table makes equivalent to `option`.
fn list_alternatives(option: &str) -> Vec<String> {
    let Some(arg) = parse_option(option) else { return Vec::new() };
    let (opt, values) = (arg.opt(), arg.values().join(","));
    let separators: &[&str] = match opt.kind() {
        Kind::Flag if values.is_empty() => &[""],
        Kind::Joined | Kind::CommaJoined => &[""],
        Kind::Separate if !values.is_empty() => &[" "],
        Kind::JoinedOrSeparate if !values.is_empty() => &["", " "],
        _ => &[],
    };
    let spell = |prefix| {
        separators.iter().map(|separator| format!("{prefix}{}{separator}{values}", opt.name())).collect::<Vec<_>>()
    };
    let spellings = opt.prefixes().iter().filter(|prefix| prefix.starts_with('-')).flat_map(spell);
    // A joined value can turn one option into another.
    spellings.filter(|other| other != option && parse_option(other).is_some_and(|other| other.opt() == opt)).collect()
}

impl Relation for Spelling {
    fn check(&self, runner: &DriverRunner, command: &TestCommand) -> CaseResult {
        let (args, options) = (command.build_args("", ""), command.format_options());
        let subject = RichText::default().code(&options);
        let report = |subject: RichText, change: Option<RichText>, reproducer: String| match change {
            Some(change) => {
                Err(create_violation(self.compute_signature(&options), subject.text(" ").then(change), reproducer))
            }
            None => Ok(()),
        };
        match self {
            Self::Alternative(other) => {
                let other_args = command.context.build_args([other.as_str()]);
                let (actual, expected) = (plan_accepted(runner, &args)?, plan_accepted(runner, &other_args)?);
                let change = describe_difference(&normalize_dashes(actual), &normalize_dashes(expected));
                let subject = subject.text(" in place of ").code(other);
                report(
                    subject,
                    change.filter(|_| !options.is_empty()),
                    format_plan_commands(runner, &[&args, &other_args]),
                )
            }
            Self::File(source) => {
                let directory = create_work_directory(runner)?;
                let runner = &runner.in_directory(directory.path());
                let expected = plan_accepted(runner, &args)?;
                let (actual, reproducer) =
                    source.plan(runner, directory.path(), command.context, &runner::split_args(&options))?;
                let change = match actual.get_first_error() {
                    Some(error) => Some(RichText::from("is rejected: ").code(error)),
                    None => describe_difference(&actual, &expected),
                };
                let reproducer = format!("{reproducer}; {}", format_plan_commands(runner, &[&args]));
                report(subject.text(source.describe()), change, reproducer)
            }
            Self::Xarch { is_device } => {
                let prefix = if *is_device { "-Xarch_device" } else { "-Xarch_host" };
                let prefixed = command.context.build_args(command.options.iter().flat_map(|option| [prefix, option]));
                let (expected, actual) = (plan_accepted(runner, &args)?, plan_accepted(runner, &prefixed)?);
                // With a warning, the option is not ignored silently.
                if actual.diagnostics.len() > expected.diagnostics.len() {
                    return Err(CaseFailure::Refused("a command with a warning".into()));
                }
                let change =
                    describe_difference(&select_compiles(actual, *is_device), &select_compiles(expected, *is_device));
                report(subject.text(" after ").code(prefix), change, format_plan_commands(runner, &[&prefixed, &args]))
            }
            Self::Text { option, text, source } => check_text(runner, command.context, option, text, *source),
        }
    }
}

impl Spelling {
    fn compute_signature(&self, options: &str) -> String {
        let form = match self {
            Self::File(source) => source.describe(),
            Self::Xarch { .. } => " after -Xarch_",
            Self::Alternative(_) | Self::Text { .. } => "",
        };
        format!("{}{form}", strip_value(options))
    }
}

/// The driver forwards some options with the prefix as written, and cc1 accepts both prefixes.
fn normalize_dashes(mut plan: NormalizedPlan) -> NormalizedPlan {
    for arg in plan.jobs.iter_mut().flatten().filter(|arg| arg.starts_with("--")) {
        arg.remove(0);
    }
    plan
}

fn select_compiles(mut plan: NormalizedPlan, is_device: bool) -> NormalizedPlan {
    let has_arg = |job: &[String], expected: &str| job.iter().any(|arg| arg == expected);
    plan.jobs.retain(|job| has_arg(job, "-cc1") && has_arg(job, DEVICE_FLAG) == is_device);
    for job in &mut plan.jobs {
        // The `-aux-` arguments describe the other side, whose options also change which temporary files there are.
        let mut is_aux_value = false;
        job.retain(|arg| {
            let is_aux = arg.starts_with("-aux-");
            !std::mem::replace(&mut is_aux_value, is_aux) && !is_aux && !arg.starts_with("<tmp>")
        });
    }
    plan
}

fn check_text(runner: &DriverRunner, context: Context, option: &[&str], text: &str, source: Source) -> CaseResult {
    let mut args: Vec<_> = option.iter().map(|arg| (*arg).to_owned()).collect();
    let Some(last) = args.last_mut() else { return Ok(()) };
    let expected = format!("{}{text}", &last[last.len() - 1..]);
    last.push_str(text);
    let directory = create_work_directory(runner)?;
    let (plan, reproducer) = source.plan(&runner.in_directory(directory.path()), directory.path(), context, &args)?;
    if plan.get_first_error().is_none() && plan.jobs.iter().flatten().any(|arg| arg.ends_with(&expected)) {
        return Ok(());
    }
    let sentence = RichText::from("the text of ")
        .code(args.join(" "))
        .text(source.describe())
        .text(" does not reach the tool unchanged");
    Err(create_violation(format!("text {text}"), sentence, reproducer))
}

impl Source {
    fn describe(self) -> &'static str {
        match self {
            Self::CommandLine => "",
            Self::ResponseFile => " in a response file",
            Self::ConfigFile => " in a config file",
        }
    }

    /// The plan with `args` read from this source, and a shell command that prints it. `runner` is in `directory`.
    fn plan(
        self,
        runner: &DriverRunner,
        directory: &std::path::Path,
        context: Context,
        args: &[String],
    ) -> Result<(NormalizedPlan, String), CaseFailure> {
        let (file_name, reference) = match self {
            Self::ResponseFile => ("args.rsp", "@args.rsp"),
            Self::ConfigFile => ("args.cfg", "--config=./args.cfg"),
            Self::CommandLine => {
                let args = [&context.build_args([]), args].concat();
                return Ok((plan_command(runner, &args)?, format_plan_commands(runner, &[&args])));
            }
        };
        let quote = |arg: &String| format!("\"{}\"", arg.replace('\\', "\\\\").replace('"', "\\\""));
        let line = Vec::from_iter(args.iter().map(quote)).join(" ");
        std::fs::write(directory.join(file_name), format!("{line}\n")).map_err(convert_io_error)?;
        let args = context.build_args([reference]);
        let setup = format!("printf '%s\\n' {} > {file_name}", shell::quote(&line));
        Ok((plan_command(runner, &args)?, format!("{setup} && {}", format_plan_commands(runner, &[&args]))))
    }
}
