//! `drivecheck lit`.

mod flags;
mod progress;

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, ensure};
use fs::write_atomically;
use lit::results::{Results, SummaryOptions, format_suites, format_used_features};
use lit::schedule::{self, EmptySelection};
use lit::{Runner, Scratch, Test};
use process::Launcher;
use runner::DriverUnderTest;

use crate::exit::Exit;
use crate::{embedded, interrupt};
use progress::Progress;

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), ", compatible with lit 23.1");

/// Run RUN/CHECK test files, as LLVM's lit does
#[derive(clap::Args)]
#[command(args_override_self = true, infer_long_args = true, version = VERSION)]
pub struct Arguments {
    /// Test files, or directories of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What %clang stands for: `reference` (the default), a path, a name on PATH, or a quoted command
    #[arg(long)]
    driver: Option<String>,
    /// Start the driver afresh for every command, instead of forking a loaded copy
    #[arg(long)]
    cold: bool,
    #[command(flatten)]
    output: flags::Output,
    #[command(flatten)]
    execution: flags::Execution,
    #[command(flatten)]
    selection: flags::SelectionFlags,
    #[command(flatten)]
    python: flags::PythonFlags,
}

/// Whether the program, started under a name with this stem, is lit.
pub fn is_own_name(stem: &std::ffi::OsStr) -> bool {
    stem == "lit" || stem == "llvm-lit"
}

/// The whole command line for lit's `arguments`: they and `LIT_OPTS`, with each `@FILE` replaced by the file's lines.
pub fn create_command_line(arguments: &[OsString]) -> Vec<OsString> {
    let options = std::env::var("LIT_OPTS").unwrap_or_default();
    let mut command_line = vec!["drivecheck".into(), "lit".into()];
    for argument in arguments.iter().cloned().chain(shlex::Shlex::new(&options).map(Into::into)) {
        match argument.to_str().and_then(|text| fs::read_text(text.strip_prefix('@')?.as_ref()).ok()) {
            Some(text) => command_line.extend(text.lines().map(Into::into)),
            None => command_line.push(argument),
        }
    }
    command_line
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        let selection = self.selection.create_selection()?;
        let tests = lit::discover(&self.paths, &self.create_parameters())?;
        ensure!(!tests.is_empty(), "did not discover any tests for provided path(s)");
        if let Some(listing) = self.format_listing(&tests) {
            io::stdout().write_all(listing.as_bytes())?;
            return Ok(Exit::Clean);
        }
        let selected = match selection.select_tests(&tests) {
            Ok(selected) => selected,
            Err(cause) => {
                let is_allowed = self.selection.allow_empty_runs || matches!(cause, EmptySelection::Shard);
                ensure!(is_allowed, "{cause}; --allow-empty-runs allows that");
                eprintln!("warning: {cause}");
                return Ok(Exit::Clean);
            }
        };
        if let Some(flag) = self.python.find_unsupported() {
            ensure!(!selected.iter().any(|test| test.uses_driver()), "{flag} applies only to lit.cfg.py suites");
        }

        #[cfg(target_os = "linux")]
        let orphans = process::Orphans::adopt();
        let exit = self.run_selected(&tests, &selected);
        #[cfg(target_os = "linux")]
        if let ended @ [_, ..] = orphans.kill_all().as_slice() {
            eprintln!("warning: tests left these running, and they were killed: {}", ended.join(", "));
        }
        exit
    }

    fn run_selected(&self, tests: &[Test], selected: &[&Test]) -> anyhow::Result<Exit> {
        let launcher = interrupt::create_launcher(self.cold)?;
        let driver_under_test = self.open_driver(selected, &launcher)?;
        let driver = driver_under_test.as_ref().map(conform::corpus::describe).unwrap_or_default();
        let scratch = Scratch::new(embedded::sysroots()).context("cannot create a temporary directory")?;
        let overrides = self.execution.create_overrides();
        let runner = Runner { launcher: &launcher, driver: &driver, scratch: &scratch, overrides };
        let results = self.execute(&runner, tests, selected)?;
        let has_failures = results.has_failures();
        let kept_directory = (has_failures && driver_under_test.is_some()).then(|| scratch.keep());
        self.report(results)?;
        ensure!(
            !kept_directory.is_some_and(|directory| process::is_mounted_noexec(&directory)),
            "TMPDIR is mounted noexec, which can make tests fail; set it to another directory"
        );
        Ok(if has_failures && !self.execution.ignore_fail { Exit::Findings } else { Exit::Clean })
    }

    /// The output of the `--show-*` flags that run no test, if any is given.
    fn format_listing(&self, tests: &[Test]) -> Option<String> {
        let mut listing = self.selection.show_suites.then(|| format_suites(tests));
        if self.selection.show_tests {
            let names = tests.iter().map(|test| format!("  {}\n", test.name()));
            listing.get_or_insert_default().extend(std::iter::once("-- Available Tests --\n".into()).chain(names));
        }
        listing.or_else(|| self.selection.show_used_features.then(|| format_used_features(tests)))
    }

    fn open_driver(&self, tests: &[&Test], launcher: &Arc<Launcher>) -> anyhow::Result<Option<DriverUnderTest>> {
        let is_needed = tests.iter().any(|test| test.uses_driver());
        // The run would look like a verdict on that driver, and be one on another.
        ensure!(
            is_needed || self.driver.is_none(),
            "--driver has no effect on a lit.cfg.py suite, which names its own compiler; give it the -D that it reads"
        );
        let name = self.driver.as_deref().unwrap_or(DriverUnderTest::REFERENCE);
        Ok(is_needed.then(|| DriverUnderTest::open(name, launcher.clone())).transpose()?)
    }

    fn execute<'a>(&self, runner: &Runner, all: &'a [Test], selected: &[&'a Test]) -> io::Result<Results<'a>> {
        let threads =
            self.execution.threads.map_or_else(schedule::count_processors, NonZeroUsize::get).min(selected.len());
        let of_all = if selected.len() < all.len() { format!(" of {}", all.len()) } else { String::new() };
        writeln!(io::stdout(), "-- Testing: {}{of_all} tests, {threads} workers --", selected.len())?;
        let (start, mut progress) = (Instant::now(), Progress::new(&self.output, selected.len()));
        let mut written = Ok(());
        let finished = schedule::run_all(runner, selected, threads, |finished| {
            written = progress.show(finished);
            let has_failed_enough =
                self.execution.max_failures.is_some_and(|limit| progress.failure_count >= limit.get());
            if written.is_err() || has_failed_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        progress.finish();
        if !self.execution.skip_test_time_recording {
            schedule::record_times(&finished);
        }
        written.map(|()| Results::new(all, selected, finished, start.elapsed()))
    }

    fn report(&self, mut results: Results) -> anyhow::Result<()> {
        let flags = &self.output;
        let slowest = flags.time_tests.map(|count| results.format_slowest(count)).unwrap_or_default();
        let summary = results.format_summary(&SummaryOptions {
            is_terse: (flags.quiet || flags.terse_summary) && !flags.no_terse_summary,
            listed_codes: &flags.list_shown_codes(),
            base_directory: flags.relative_paths.then(std::env::current_dir).transpose()?,
        });
        write!(io::stdout(), "{slowest}{summary}")?;
        if let count @ 1.. = results.count_unrun() {
            eprintln!("warning: the run stopped early, and {count} tests did not run");
        }
        if self.selection.create_selection()?.shard.is_some() {
            results.keep_only_selected();
        }
        if flags.report_failures_only {
            results.keep_only_failures();
        }
        for (path, format) in flags.list_reports() {
            let write_report = || {
                let path = if flags.use_unique_output_file_name { &create_unique_file(path)? } else { path };
                write_atomically(path, results.format_report(format)?)
            };
            write_report().with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

/// Creates an empty file named like `path`, with a random part before the extension.
fn create_unique_file(path: &Path) -> io::Result<PathBuf> {
    let prefix = format!("{}.", path.file_stem().unwrap_or_default().display());
    let suffix = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let file = tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(path.with_file_name(""))?;
    Ok(file.keep()?.1)
}
