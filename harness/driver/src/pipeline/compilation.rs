//! One run of the driver, stage by stage.

use host::Host;
use options::{Args, Diagnostics, Opt as O, Warning};
use plan::{Message, Plan, Refusal};

use crate::config::command_line::{self, CommandLine, ExpandError, HostView, Logs};
use crate::config::driver_config::DriverConfig;
use crate::config::host_paths::make_absolute;
use crate::config::profile::Profile;
use crate::config::sink::{DatabaseEntry, OutputSink, Temporary};
use crate::pipeline::supported_triples::check_triple;
use crate::pipeline::unmodeled::{self, Reproducer};
use crate::pipeline::{action, input, job, query};
use crate::toolchain::{Command, DriverContext, ToolchainContext, Toolchains};
use crate::types::file_type::Phase;

/// A plan, with what it takes to carry it out.
#[derive(Debug, Default)]
pub struct Compilation {
    /// The driver's own output and status. The jobs are in `commands`.
    pub driver_output: Plan,
    pub commands: Vec<Command>,
    pub next: Next,
    /// The names that were made up for files between jobs.
    pub temporaries: Vec<Temporary>,
    /// What `-MJ` requests.
    pub database: Vec<DatabaseEntry>,
    /// The name before `: error:`.
    pub program: String,
    /// `-working-directory`, made absolute. The driver changes to it before it writes a file or starts a job.
    pub working_directory: Option<String>,
    /// `-save-temps`.
    pub keeps_failed_outputs: bool,
    /// Whether clang would write files that repeat a crash of its own.
    pub reproduces_crashes: bool,
    pub(crate) parsed: Vec<options::Arg>,
    pub(crate) sources: Vec<command_line::ArgSource>,
    /// The target as written, and the default toolchain's triple.
    pub(crate) triples: [String; 2],
    pub(crate) finds: Vec<String>,
}

/// What clang does with the jobs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Next {
    #[default]
    Stop,
    /// `-###`, or `-fdriver-only -v`.
    Print,
    Run {
        verbose: bool,
    },
}

impl Compilation {
    pub fn into_plan(self) -> Plan {
        Plan { jobs: self.commands.into_iter().map(|command| command.job).collect(), ..self.driver_output }
    }
}

/// Like [`crate::plan`], for a caller that will run the jobs or explain them.
pub fn compile(argv: &[String], host: &dyn Host, profile: &Profile) -> Result<Compilation, Refusal> {
    compile_without(argv, host, profile, &[])
}

/// As if the arguments at the positions `omitted` had not been given.
pub(crate) fn compile_without(
    argv: &[String],
    host: &dyn Host,
    profile: &Profile,
    omitted: &[usize],
) -> Result<Compilation, Refusal> {
    let view = HostView::new(host);
    let compilation = build_compilation(argv, &view, profile, omitted)?;
    let jobs = compilation.commands.iter().map(|command| &command.job);
    let job_texts = jobs.flat_map(|job| job.args.texts().chain([&*job.program]));
    view.check_encoding(job_texts.chain([&*compilation.driver_output.stdout]))?;
    Ok(compilation)
}

fn build_compilation(
    argv: &[String],
    host: &HostView,
    profile: &Profile,
    omitted: &[usize],
) -> Result<Compilation, Refusal> {
    if profile.release().is_none() {
        return Err(Refusal::new(format!("the driver of clang {}", profile.version)));
    }
    let arguments = match command_line::expand_to_tokens(argv, host, profile) {
        Ok(arguments) => arguments,
        Err(ExpandError::Refused(refusal)) => return Err(refusal),
        Err(ExpandError::Rejected(why)) => return Ok(rejection(why)),
    };
    let (command_line, diagnostics) = CommandLine::read(arguments, omitted, host, profile);
    unmodeled::check(&command_line, host, profile.behaviors())?;
    let logs = match Logs::read(host) {
        Ok(logs) => logs,
        Err(error) => return Ok(rejection(format!("{}: error: {error}", diagnostics.program()))),
    };
    let working_directory = find_working_directory(&command_line.args, host, &diagnostics);
    working_directory.iter().for_each(|directory| _ = host.working_directory.set(directory.clone()));
    let config = DriverConfig::new(host, profile, &diagnostics, &command_line, logs, crate::detect::mingw::respell);
    let sink = OutputSink { diagnostics, ..OutputSink::default() };
    let mut compilation = plan_compilation(&DriverContext::new(&config, &sink))?;
    compilation.program = sink.diagnostics.program().to_owned();
    compilation.working_directory = working_directory;
    compilation.keeps_failed_outputs = config.save_temps.is_some();
    compilation.reproduces_crashes = Reproducer::from_args(&command_line.args, host) == Reproducer::OnCrash;
    compilation.triples = [config.triple_as_written, config.host_triple.to_string()];
    compilation.temporaries = sink.temporaries.into_inner();
    compilation.driver_output.stdout += &sink.stdout.into_inner();
    compilation.database = sink.database.into_inner();
    compilation.finds = sink.found_paths.into_inner();
    compilation.driver_output.messages = sink.diagnostics.finish()?;
    compilation.driver_output.status = sink.diagnostics.has_errors().into();
    unmodeled::style_diagnostics(&command_line.styling, &mut compilation.driver_output)?;
    compilation.parsed = command_line.numbered;
    compilation.sources = command_line.sources;
    Ok(compilation)
}

/// An error that ends the run before the arguments are acted on.
fn rejection(why: String) -> Compilation {
    let driver_output = Plan { messages: vec![Message::Text(why)], status: 1, ..Plan::default() };
    Compilation { driver_output, ..Compilation::default() }
}

fn find_working_directory(args: &Args, host: &dyn Host, diagnostics: &Diagnostics) -> Option<String> {
    let as_written = args.value(O::working_directory)?;
    let directory = make_absolute(host, as_written);
    if !host.is_directory(&directory) {
        diagnostics.error(format!("unable to set working directory: {as_written}"));
        return None;
    }
    Some(directory)
}

fn plan_compilation(driver: &DriverContext) -> Result<Compilation, Refusal> {
    let CommandLine { args: as_written, configuration, .. } = driver.config.command_line;
    check_early_arguments(driver);
    let mut args = command_line::translate(as_written, driver.config.profile, driver.config.mode);
    let toolchains = Toolchains::new(driver, crate::toolchains::create)?;
    let toolchain = &*toolchains.default;
    args.extend(toolchain.get_implied_arguments());
    let rejected = !check_triple(driver) || driver.config.command_line.rejected;

    let mut compilation = Compilation::default();
    if let Some(stdout) = query::run_query(&ToolchainContext::new(driver, toolchain, &args), &toolchains) {
        compilation.driver_output.stdout = stdout;
        return Ok(compilation);
    }
    crate::pipeline::supported_triples::check(&driver.config.host_triple)?;
    let mut inputs = input::collect(&ToolchainContext::new(driver, toolchain, &args));
    if !configuration.tail.is_empty()
        && !inputs.is_empty()
        && action::get_final_phase(&args, driver.config.mode) == Phase::Link
    {
        let tail = command_line::translate(
            &configuration.tail.iter().cloned().collect(),
            driver.config.profile,
            crate::config::command_line::Mode::Gcc,
        );
        inputs.extend(input::collect(&ToolchainContext::new(driver, toolchain, &tail)));
        args.extend(tail.iter().cloned());
    }
    unmodeled::check_inputs(driver, &inputs)?;
    if let Some(offloading) =
        crate::pipeline::offload_targets::select_offloading(driver, &toolchains, &mut args, &inputs)
    {
        driver.offloading.get_or_init(|| offloading);
    }
    let graph = action::build(driver, &toolchains, &mut args, &inputs);
    if args.has(O::ccc_print_phases) {
        action::print(&graph, &driver.config.host_triple, driver.diagnostics);
        return Ok(compilation);
    }
    let commands = job::build(&ToolchainContext::new(driver, toolchain, &args), &toolchains, &graph);
    // `-fdriver-only` neither runs nor shows the jobs, unless `-v` is there too.
    if !rejected && (!args.has(O::fdriver_only) || args.has(O::v)) {
        compilation.next = next(&args, driver.diagnostics);
        compilation.commands = commands;
    }
    Ok(compilation)
}

fn check_early_arguments(driver: &DriverContext) {
    let args = &driver.config.command_line.args;
    args.claim([O::canonical_prefixes, O::no_canonical_prefixes, O::fintegrated_cc1, O::fno_integrated_cc1, O::pipe]);
    args.claim([O::ccc_print_phases, O::ccc_print_bindings, O::ccc_gcc_name, O::std_EQ, O::fmodules]);
    args.claim([O::fmodules_driver, O::fno_modules_driver]);
    args.claim([O::offload_host_only, O::offload_device_only, O::offload_host_device, O::MJ]);
    args.claim([
        O::foffload_via_llvm,
        O::fno_offload_via_llvm,
        O::fproc_stat_report,
        O::fproc_stat_report_EQ,
        O::gen_reproducer_eq,
    ]);
    if let Some(arg) = args.last(O::fmodule_header_EQ).filter(|arg| !matches!(arg.value(), "user" | "system")) {
        driver.diagnostics.report_invalid_value(arg, arg.value());
    }
    if args.peek_has(O::I_Group) && driver.diagnostics.is_enabled(Warning::MissingIncludeDirs) {
        for directory in args.values(O::I_Group).into_iter().filter(|directory| !driver.config.host.exists(directory)) {
            driver.diagnostics.warn(Warning::MissingIncludeDirs, format!("no such include directory: '{directory}'"));
        }
    }
}

fn next(args: &Args, diagnostics: &Diagnostics) -> Next {
    let verbose = args.has(O::v);
    if args.has([O::fdriver_only, O::_HASH_HASH_HASH]) {
        Next::Print
    } else if diagnostics.has_errors() {
        Next::Stop
    } else {
        Next::Run { verbose }
    }
}
