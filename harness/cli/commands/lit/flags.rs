//! lit's flags, under lit's names.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::ArgAction;
use lit::results::ReportFormat;
use lit::schedule::{Order, Selection};
use lit::{Overrides, Parameters};
use regex::Regex;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print only the names of failed tests
    #[arg(short, long)]
    pub quiet: bool,
    /// Print only failed tests; this is the default on a terminal, where a progress bar counts the rest
    #[arg(short, long)]
    pub succinct: bool,
    /// Show why each failed test failed, even with -q
    #[arg(short, long, alias = "echo-all-commands", action = ArgAction::Count)]
    pub verbose: u8,
    /// Show the commands and output of every test
    #[arg(short = 'a', long)]
    pub show_all: bool,
    /// The tests whose commands and output are shown [default: failed]
    #[arg(long, value_name = "TESTS")]
    pub test_output: Option<OutputLevel>,
    /// The tests whose verdict is printed as they finish
    #[arg(long, value_name = "TESTS")]
    pub print_result_after: Option<OutputLevel>,
    /// Leave the time and the passes out of the summary
    #[arg(long, overrides_with = "no_terse_summary")]
    pub terse_summary: bool,
    /// Keep the time and the passes in the summary, even with -q
    #[arg(long)]
    pub no_terse_summary: bool,
    /// The least severe messages that are printed [default: note]
    #[arg(long, value_name = "LEVEL", value_parser = ["error", "warning", "note"])]
    pub diagnostic_level: Option<String>,
    /// List tests in the summary by their paths from the current directory
    #[arg(short, long)]
    pub relative_paths: bool,
    /// Redraw the progress bar at most once in this many seconds
    #[arg(long, value_name = "SECONDS")]
    pub min_output_interval: Option<f64>,
    /// Print every verdict on a terminal too, instead of the progress bar
    #[arg(long, overrides_with = "progress_bar")]
    pub no_progress_bar: bool,
    #[arg(long, hide = true)]
    progress_bar: bool,
    /// List the excluded tests in the summary
    #[arg(long)]
    show_excluded: bool,
    /// List the tests that an early stop left unrun
    #[arg(long)]
    show_skipped: bool,
    /// List the unsupported tests
    #[arg(long)]
    show_unsupported: bool,
    /// List the tests that passed
    #[arg(long)]
    show_pass: bool,
    /// List the tests that passed on a retry
    #[arg(long)]
    show_flakypass: bool,
    /// List the tests that passed after --update-tests changed them
    #[arg(long)]
    show_fixed: bool,
    /// List the expected failures
    #[arg(long)]
    show_xfail: bool,
    /// List the slowest tests
    #[arg(long, value_name = "N|all", num_args = 0..=1, require_equals = true, default_missing_value = "20", value_parser = parse_count)]
    pub time_tests: Option<usize>,
    /// Write the results as lit's JSON
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the results as xUnit XML
    #[arg(long, value_name = "FILE")]
    xunit_xml_output: Option<PathBuf>,
    /// Write the results as JSON for LUCI ResultDB
    #[arg(long, value_name = "FILE")]
    resultdb_output: Option<PathBuf>,
    /// Write the tests' times as a Chrome trace
    #[arg(long, value_name = "FILE")]
    time_trace_output: Option<PathBuf>,
    /// Add a random part to each report file's name, so that no earlier report is replaced
    #[arg(long)]
    pub use_unique_output_file_name: bool,
    /// Put only the failures into the report files
    #[arg(long)]
    pub report_failures_only: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum OutputLevel {
    Off,
    Failed,
    FailedOrFlaky,
    All,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Execution")]
pub struct Execution {
    /// How many tests run at once [default: the number of processors]
    #[arg(short = 'j', long, alias = "workers", value_name = "N", env = "LIT_MAX_WORKERS")]
    pub threads: Option<NonZeroUsize>,
    /// A parameter for lit.cfg.py; in other suites, the value of %{NAME}
    #[arg(short = 'D', long = "param", value_name = "NAME=VALUE")]
    pub definitions: Vec<String>,
    /// A directory to put first on the tests' PATH
    #[arg(long = "path", value_name = "DIRECTORY")]
    pub search_path: Vec<PathBuf>,
    /// The lit or llvm-lit that reads a lit.cfg.py [default: the one on PATH]
    #[arg(long, value_name = "FILE")]
    pub lit: Option<PathBuf>,
    /// The timeout of one test; 0 is no limit [default: 60, or 600 under a lit.cfg.py]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Retry a failed test this often, unless it or its suite says otherwise
    #[arg(long, value_name = "N", default_value_t = 0)]
    max_retries_per_test: u32,
    /// Stop after this many failures
    #[arg(long, value_name = "N")]
    pub max_failures: Option<NonZeroUsize>,
    /// Stop the run after this many seconds
    #[arg(long, value_name = "SECONDS")]
    max_time: Option<u64>,
    /// Exit with status 0 even if tests fail
    #[arg(long)]
    pub ignore_fail: bool,
    /// Do not update a lit.cfg.py suite's record of test times
    #[arg(long)]
    pub skip_test_time_recording: bool,
    /// Expect these tests to fail
    #[arg(long, value_name = "TEST;...", value_delimiter = ';', env = "LIT_XFAIL")]
    xfail: Vec<String>,
    /// Expect these tests to pass, whatever their XFAIL lines say
    #[arg(long, value_name = "TEST;...", value_delimiter = ';', env = "LIT_XFAIL_NOT")]
    xfail_not: Vec<String>,
    /// Do not run the tests that are expected to fail
    #[arg(long)]
    exclude_xfail: bool,
    /// Report these tests as unsupported
    #[arg(long, value_name = "TEST;...", value_delimiter = ';', env = "LIT_UNSUPPORTED")]
    unsupported: Vec<String>,
    /// Run these tests, whatever their UNSUPPORTED lines say
    #[arg(long, value_name = "TEST;...", value_delimiter = ';', env = "LIT_UNSUPPORTED_NOT")]
    unsupported_not: Vec<String>,
    /// Run no command, and report each applicable test as passed
    #[arg(long)]
    no_execute: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For lit.cfg.py suites")]
pub struct PythonFlags {
    /// Read NAME.cfg.py, NAME.site.cfg.py and NAME.local.cfg instead of lit's usual files
    #[arg(long, value_name = "NAME")]
    config_prefix: Option<String>,
    /// Split each GoogleTest program into shards; this is the default
    #[arg(long, overrides_with = "no_gtest_sharding")]
    gtest_sharding: bool,
    /// Run each GoogleTest program as one test
    #[arg(long)]
    no_gtest_sharding: bool,
    /// Run tests under valgrind, where lit does
    #[arg(long)]
    vg: bool,
    /// Have valgrind check for leaks
    #[arg(long)]
    vg_leak: bool,
    /// An extra argument for valgrind
    #[arg(long, value_name = "ARG")]
    vg_arg: Vec<String>,
    /// Give each RUN line its own LLVM_PROFILE_FILE
    #[arg(long)]
    per_test_coverage: bool,
    /// Have lit's test updaters rewrite the tests that fail
    #[arg(long)]
    update_tests: bool,
    /// Print lit's debug messages
    #[arg(long)]
    debug: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct SelectionFlags {
    /// Run only the tests whose names match
    #[arg(long, value_name = "REGEX", env = "LIT_FILTER", value_parser = parse_case_insensitive)]
    filter: Option<Regex>,
    /// Leave out the tests whose names match
    #[arg(long, value_name = "REGEX", env = "LIT_FILTER_OUT", value_parser = parse_case_insensitive)]
    filter_out: Option<Regex>,
    /// Run only the tests of a lit.cfg.py suite that failed last time
    #[arg(long)]
    filter_failed: bool,
    /// Exit with status 0 if the filters leave no test
    #[arg(long)]
    pub allow_empty_runs: bool,
    /// Run at most this many tests
    #[arg(long, value_name = "N")]
    max_tests: Option<NonZeroUsize>,
    /// Cut the tests into this many shards
    #[arg(long, value_name = "M", env = "LIT_NUM_SHARDS", requires = "run_shard")]
    num_shards: Option<NonZeroUsize>,
    /// Run this shard, counting from 1
    #[arg(long, value_name = "N", env = "LIT_RUN_SHARD", requires = "num_shards")]
    run_shard: Option<NonZeroUsize>,
    /// `smart` runs last time's failures first, then the slowest
    #[arg(long, value_enum, default_value = "smart")]
    order: OrderName,
    #[arg(long, hide = true)]
    shuffle: bool,
    #[arg(short, long, hide = true)]
    incremental: bool,
    /// List the tests, and run none
    #[arg(long)]
    pub show_tests: bool,
    /// List the suites, and run no test
    #[arg(long)]
    pub show_suites: bool,
    /// List the features that REQUIRES, UNSUPPORTED and XFAIL lines use, and run no test
    #[arg(long)]
    pub show_used_features: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OrderName {
    Lexical,
    Random,
    Smart,
}

fn parse_case_insensitive(pattern: &str) -> Result<Regex, regex::Error> {
    regex::RegexBuilder::new(pattern).case_insensitive(true).build()
}

fn parse_count(text: &str) -> Result<usize, std::num::ParseIntError> {
    if text.eq_ignore_ascii_case("all") { Ok(usize::MAX) } else { text.parse().map(NonZeroUsize::get) }
}

impl PythonFlags {
    /// The first given flag that would silently do nothing for a test outside a `lit.cfg.py` suite.
    pub fn find_unsupported(&self) -> Option<&'static str> {
        self.list_switches().find(|flag| !["--no-gtest-sharding", "--debug"].contains(flag))
    }

    fn list_switches(&self) -> impl Iterator<Item = &'static str> {
        let switches = [
            (self.no_gtest_sharding, "--no-gtest-sharding"),
            (self.vg, "--vg"),
            (self.vg_leak, "--vg-leak"),
            (self.per_test_coverage, "--per-test-coverage"),
            (self.update_tests, "--update-tests"),
            (self.debug, "--debug"),
        ];
        switches.into_iter().filter_map(|(is_given, flag)| is_given.then_some(flag))
    }
}

impl super::Arguments {
    pub(super) fn create_parameters(&self) -> Parameters {
        let Self { output, execution, python, selection, .. } = self;
        let switches = [
            (execution.no_execute, "--no-execute"),
            (output.quiet, "-q"),
            (selection.get_order() == Order::Random, "--shuffle"),
        ];
        let switches = switches.into_iter().filter_map(|(is_given, flag)| is_given.then_some(flag));
        let mut forwarded_arguments: Vec<_> = switches.chain(python.list_switches()).map(String::from).collect();
        forwarded_arguments.extend(python.vg_arg.iter().map(|argument| format!("--vg-arg={argument}")));
        forwarded_arguments.extend(output.diagnostic_level.iter().map(|level| format!("--diagnostic-level={level}")));
        forwarded_arguments.extend(execution.timeout.map(|seconds| format!("--timeout={seconds}")));
        Parameters {
            definitions: execution.definitions.clone(),
            search_path: execution.search_path.clone(),
            lit: execution.lit.clone(),
            config_prefix: python.config_prefix.clone(),
            forwarded_arguments,
        }
    }
}

impl Output {
    pub fn list_reports(&self) -> impl Iterator<Item = (&PathBuf, ReportFormat)> {
        let reports = [
            (&self.output, ReportFormat::Json),
            (&self.xunit_xml_output, ReportFormat::Xunit),
            (&self.resultdb_output, ReportFormat::ResultDb),
            (&self.time_trace_output, ReportFormat::TimeTrace),
        ];
        reports.into_iter().filter_map(|(path, format)| Some((path.as_ref()?, format)))
    }

    /// The codes of the passing verdicts that the summary lists by name.
    pub fn list_shown_codes(&self) -> Vec<&'static str> {
        let requests = [
            (self.show_excluded, "EXCLUDED"),
            (self.show_skipped, "SKIPPED"),
            (self.show_unsupported, "UNSUPPORTED"),
            (self.show_pass, "PASS"),
            (self.show_flakypass, "FLAKYPASS"),
            (self.show_fixed, "FIXED"),
            (self.show_xfail, "XFAIL"),
        ];
        requests.into_iter().filter_map(|(is_requested, code)| is_requested.then_some(code)).collect()
    }
}

impl Execution {
    pub fn create_overrides(&self) -> Overrides {
        let substitution = |definition: &String| {
            let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
            (format!("%{{{name}}}"), value.to_owned())
        };
        Overrides {
            timeout: self.timeout.map(Duration::from_secs),
            max_time: self.max_time.map(Duration::from_secs),
            unsupported: self.unsupported.clone(),
            supported: self.unsupported_not.clone(),
            no_execute: self.no_execute,
            retries: self.max_retries_per_test,
            substitutions: self.definitions.iter().rev().map(substitution).collect(),
            search_path: self.search_path.clone(),
            expected_to_fail: self.xfail.clone(),
            expected_to_pass: self.xfail_not.clone(),
            skip_expected_failures: self.exclude_xfail,
        }
    }
}

impl SelectionFlags {
    pub fn create_selection(&self) -> anyhow::Result<Selection> {
        let shard = self.run_shard.zip(self.num_shards).map(|(shard, shards)| (shard.get(), shards.get()));
        ensure!(shard.is_none_or(|(shard, shards)| shard <= shards), "--run-shard must be between 1 and --num-shards");
        let (filter, filter_out) = (self.filter.clone(), self.filter_out.clone());
        let max_tests = self.max_tests.map(NonZeroUsize::get);
        Ok(Selection { filter, filter_out, only_failed: self.filter_failed, shard, order: self.get_order(), max_tests })
    }

    fn get_order(&self) -> Order {
        match self.order {
            _ if self.shuffle => Order::Random,
            OrderName::Lexical => Order::Lexical,
            OrderName::Random => Order::Random,
            OrderName::Smart => Order::SlowestFirst,
        }
    }
}
