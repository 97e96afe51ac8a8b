//! The law that the frontend and the assembler accept every argument that the driver gives them.

use std::sync::LazyLock;

use compare::RichText;
use regex::Regex;
use runner::{DriverRunner, Output};

use super::batch::{Batch, Relation, TestCommand, create_violation, create_work_directory};
use super::catalog::{Effect, GUESSED_VALUE, strip_value};
use super::flags::Context;
use super::{AbortReason, Law, LawContext, LawReport};
use crate::search::{CaseFailure, CaseResult};

const BATCH_SIZE: usize = 16;
const CONTROL_OPTION: &str = "-Xclang -fdrivecheck-unknown-option";

/// A tool's message about an argument that it does not know. The driver's own errors start with its name.
static UNKNOWN_ARGUMENT: LazyLock<Regex> = compare::pattern!(
    r"(?m)^error: (unknown argument:? '[^']*')|(Unknown command line argument '[^']*')|^('[^']*' is not a recognized feature)|^clang -cc1as: error: (unknown argument:? '[^']*')"
);
static INVALID_VALUE: LazyLock<Regex> =
    compare::pattern!(r"(?m)^error: (invalid (?:integral )?value '[^']*' in '[^']*')");
static FRONTEND_CRASH: LazyLock<Regex> = compare::pattern!(r"(?m)^Stack dump:|command failed due to signal");

#[derive(Clone, Debug)]
struct Acceptance;

pub(super) fn check(law_context: &LawContext) -> Result<LawReport, AbortReason> {
    let compile_with = |options: &[&str]| {
        let command =
            TestCommand { context: Context::C, options: options.iter().map(|&option| option.into()).collect() };
        run_compile(law_context.runner, &build_compile_args(&command)).map_err(AbortReason::from)
    };
    let output = compile_with(&[])?;
    if output.status != 0 {
        let error = output.stderr.lines().next().unwrap_or_default();
        return Err(AbortReason::Skipped(format!("the driver cannot compile an empty file for x86-64: {error}")));
    } else if !UNKNOWN_ARGUMENT.is_match(&compile_with(&[CONTROL_OPTION])?.stderr) {
        return Err(AbortReason::Incomplete(format!("does not reject `{CONTROL_OPTION}`, so nothing was proved")));
    }
    let catalog = law_context.get_catalog()?;
    let samples = catalog.samples.iter().filter(|sample| sample.effect != Effect::None);
    let mut batches = Batch::group(&Acceptance, samples, BATCH_SIZE);
    let contexts = law_context.select_shard(catalog.contexts.clone());
    batches.extend(contexts.into_iter().map(|context| Batch::without_options(Acceptance, context)));
    law_context.check_batches(Law::Cc1, &batches)
}

/// The command, stopped before any tool that is not part of clang.
fn build_compile_args(command: &TestCommand) -> Vec<String> {
    let action = match command.context {
        Context::CUDA | Context::HIP => "--cuda-device-only -S",
        context if context.job.starts_with("-c ") => "",
        _ => "-c",
    };
    command.build_args(action, "")
}

fn run_compile(runner: &DriverRunner, args: &[String]) -> Result<Output, CaseFailure> {
    let directory = create_work_directory(runner)?;
    // A crash report would run the preprocessor again.
    let quiet_args = [args, &["-fno-crash-diagnostics".to_owned()]].concat();
    runner.in_directory(directory.path()).compile(&quiet_args, "").map_err(|failure| match failure {
        // Some options print an object or a bitcode file.
        runner::Failure::InvalidUtf8 => CaseFailure::Refused(failure.to_string()),
        _ => CaseFailure::from_run(failure, runner, args),
    })
}

impl Relation for Acceptance {
    fn check(&self, runner: &DriverRunner, command: &TestCommand) -> CaseResult {
        let (args, options) = (build_compile_args(command), command.format_options());
        let output = run_compile(runner, &args)?;
        let find_message =
            |pattern: &Regex| Some(pattern.captures(&output.stderr)?.iter().skip(1).flatten().next()?.as_str());
        // The driver may leave the validation of a user's value to the frontend.
        let has_valid_value = !options.ends_with(GUESSED_VALUE);
        let message =
            find_message(&UNKNOWN_ARGUMENT).or_else(|| find_message(&INVALID_VALUE).filter(|_| has_valid_value));
        let text = match message {
            Some(message) => RichText::from("the frontend rejects what the driver passes")
                .then(command.describe_options())
                .text(": ")
                .code(message),
            None if has_valid_value && FRONTEND_CRASH.is_match(&output.stderr) => {
                RichText::from("the frontend crashes on an empty file").then(command.describe_options())
            }
            None if output.status == 0 => return Ok(()),
            None => return Err(CaseFailure::Refused("a command that fails for another reason".into())),
        };
        let signature = if options.is_empty() { text.to_string() } else { strip_value(&options).to_owned() };
        Err(create_violation(signature, text, runner.format_command(&args)))
    }
}
