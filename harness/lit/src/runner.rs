//! Runs one test, from its file to its verdict.

use std::collections::BTreeSet;
use std::error::Error;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use process::{Command, Environment, Launcher, Scope};

use crate::applicability::{find_skip_reason, has_matching_xfail};
use crate::features::Features;
use crate::python::{PythonSettings, Request};
use crate::script::{self, Action, Expander, Line, Script, Step, Substitution};
use crate::shell::{self, AbortReason, Sequence, Shell};
use crate::transcript::Transcript;
use crate::{Driver, Scratch, Test, TestResult, Verdict};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// lit has no default timeout, so its suites get one that only a hang should reach.
const PYTHON_SUITE_TIMEOUT: Duration = Duration::from_secs(600);

pub struct Runner<'a> {
    pub launcher: &'a Launcher,
    pub driver: &'a Driver,
    /// Each test gets a new directory in here, which is removed unless the test fails.
    pub scratch: &'a Scratch,
    pub overrides: Overrides,
}

/// What a command line may change about the tests.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// For each test, instead of its suite's; zero means none.
    pub timeout: Option<Duration>,
    /// For the whole run.
    pub max_time: Option<Duration>,
    /// For tests whose file and suite specify none.
    pub retries: u32,
    /// More names, each with the text that replaces it.
    pub substitutions: Vec<(String, String)>,
    /// Directories to put first on `PATH`.
    pub search_path: Vec<PathBuf>,
    /// These four list tests by full name or by path in the suite, and override their XFAIL and UNSUPPORTED lines.
    pub expected_to_fail: Vec<String>,
    pub expected_to_pass: Vec<String>,
    pub unsupported: Vec<String>,
    pub supported: Vec<String>,
    pub skip_expected_failures: bool,
    /// Report each applicable test as passed, without running it.
    pub no_execute: bool,
}

struct TestPaths {
    working_directory: PathBuf,
    /// The value of `%t`.
    temp_path: PathBuf,
}

/// A test that is ready for the native shell.
struct PreparedTest {
    paths: TestPaths,
    commands: Vec<(Line, Sequence)>,
    is_expected_to_fail: bool,
    max_attempts: u32,
    /// Whether the test could observe that two warm starts share an address layout.
    compares_outputs: bool,
}

enum Preparation {
    Ready(PreparedTest),
    Decided(Verdict, String),
}

type AnyError = Box<dyn Error + Send + Sync>;

impl Runner<'_> {
    pub fn run(&self, test: &Test) -> TestResult {
        let (start, start_time) = (Instant::now(), SystemTime::now());
        let mut transcript = Transcript::default();
        let mut result = self.evaluate_test(test, &mut transcript).unwrap_or_else(|cause| {
            let cause = format!("{}: {cause}", test.path.display());
            TestResult::new(Verdict::HarnessError(cause.clone()), cause + "\n")
        });
        let Transcript { mut warnings, mut lints, .. } = transcript;
        lints.sort();
        lints.dedup();
        if !test.uses_driver() {
            warnings.append(&mut lints);
        } else if !lints.is_empty() {
            if !result.verdict.is_failure() {
                result = TestResult::new(Verdict::Fail, String::new());
            }
            let messages: String = lints.iter().map(|lint| format!("{}: {lint}\n", test.path.display())).collect();
            result.log.insert_str(0, &messages);
        }
        TestResult { warnings, start_time, elapsed: start.elapsed(), ..result }
    }

    /// Returns the driver's commands in a test, each with its line number, whatever the test requires. They are not
    /// run; the other commands are, so the files that they create exist as long as the scratch directory does.
    pub fn dry_run(&self, test: &Test) -> Result<Vec<(usize, Command)>, AnyError> {
        let script = Script::parse(&script::read_test(&test.path)?)?;
        let features = Features { suite: &test.suite, of_driver: &self.driver.features, release: self.driver.release };
        let (paths, mut transcript) = (self.create_paths(test)?, Transcript::default());
        let mut shell = self.create_shell(test, &paths, Scope::default(), &mut transcript);
        let mut found = Vec::new();
        for line in self.create_expander(test, &paths, &features).expand_steps(&script.steps)? {
            shell.dry_run_commands = Some(Vec::new());
            // Without the driver's output, the line's checks fail.
            let _ = shell.run(&shell::parse(&line.text).map_err(|cause| line.with_text(cause))?);
            found.extend(shell.dry_run_commands.take().into_iter().flatten().map(|command| (line.number, command)));
        }
        Ok(found)
    }

    /// Under a `lit.cfg.py`, lit itself executes every test that the native shell rejects or might run differently.
    fn evaluate_test(&self, test: &Test, transcript: &mut Transcript) -> Result<TestResult, AnyError> {
        let python = test.suite.python();
        if let Some(settings) = python.filter(|settings| !settings.is_native) {
            return self.execute_in_python(test, settings);
        }
        match (self.prepare_test(test, transcript), python) {
            (Ok(Preparation::Decided(verdict, log)), _) => Ok(TestResult::new(verdict, log)),
            (Ok(Preparation::Ready(prepared)), _) => Ok(self.execute_natively(test, &prepared, transcript)),
            (Err(_), Some(settings)) => self.execute_in_python(test, settings),
            (Err(error), None) => Err(error),
        }
    }

    fn prepare_test(&self, test: &Test, transcript: &mut Transcript) -> Result<Preparation, AnyError> {
        let (python, overrides) = (test.suite.python(), &self.overrides);
        let skip_test = |reason: String| Ok(Preparation::Decided(Verdict::Skipped(reason.clone()), reason + "\n"));
        if python.is_some_and(|settings| settings.unsupported) {
            return skip_test("Test is unsupported".into());
        }
        let text = script::read_test(&test.path)?;
        let mut script = Script::parse(&text)?;
        transcript.lints.extend(script.lints.iter().map(Line::to_string));
        let create_step = |text: &String| Step { action: Action::Run, line: Line { number: 0, text: text.clone() } };
        script.steps.splice(..0, python.iter().flat_map(|settings| &settings.preamble).map(create_step));
        if !script.steps.iter().any(|step| step.action == Action::Run) {
            let hint = if text.contains('\0') { "; is it saved as UTF-16?" } else { "" };
            return Err(format!("Test has no 'RUN:' line{hint}").into());
        }
        if is_listed(test, &overrides.supported) {
            script.unsupported.clear();
        }
        let no_features = BTreeSet::new();
        let of_driver = if test.uses_driver() { &self.driver.features } else { &no_features };
        let features = Features { suite: &test.suite, of_driver, release: self.driver.release };
        let is_expected_to_fail = (has_matching_xfail(&script, &features, transcript)?
            || is_listed(test, &overrides.expected_to_fail))
            && !is_listed(test, &overrides.expected_to_pass);
        let skip_reason = find_skip_reason(&script, &features, transcript)?;
        if is_expected_to_fail && overrides.skip_expected_failures {
            return Ok(Preparation::Decided(Verdict::Excluded, "Test is expected to fail\n".into()));
        } else if let Some(reason) = skip_reason {
            return skip_test(reason);
        } else if is_listed(test, &overrides.unsupported) && !is_listed(test, &overrides.supported) {
            return skip_test("Test is listed in --unsupported".into());
        } else if overrides.no_execute || python.is_some_and(|settings| settings.installation.no_execute) {
            return Ok(Preparation::Decided(apply_xfail(Verdict::Pass, is_expected_to_fail), String::new()));
        }

        let paths = self.create_paths(test).map_err(|error| format!("cannot create its output directory: {error}"))?;
        let parse_line = |line: Line| match shell::parse(&line.text) {
            Ok(sequence) => Ok((line, sequence)),
            Err(cause) => Err(line.with_text(format!("shell parser error: {cause}"))),
        };
        let lines = self.create_expander(test, &paths, &features).expand_steps(&script.steps)?;
        let commands = lines.into_iter().map(parse_line).collect::<Result<Vec<_>, _>>()?;
        let shell = self.create_shell(test, &paths, Scope::default(), transcript);
        let compares_outputs = shell.can_compare_outputs(&commands, &test.path, &text);
        if let Some(settings) = python {
            shell::check_compatibility(&commands, &settings.installation, transcript)?;
        }
        let max_attempts = script.retries.or(test.suite.retries).unwrap_or(overrides.retries).saturating_add(1);
        Ok(Preparation::Ready(PreparedTest { paths, commands, is_expected_to_fail, max_attempts, compares_outputs }))
    }

    fn execute_in_python(&self, test: &Test, settings: &PythonSettings) -> Result<TestResult, AnyError> {
        let request = Request {
            group_index: test.group_index,
            file_name: &test.relative.file_name().unwrap_or_default().to_string_lossy(),
            timeout: self.get_timeout(test).as_secs_f64(),
            retries: self.overrides.retries,
            xfail: is_listed(test, &self.overrides.expected_to_fail),
            xfail_not: is_listed(test, &self.overrides.expected_to_pass),
            exclude_xfail: self.overrides.skip_expected_failures,
            unsupported: is_listed(test, &self.overrides.unsupported),
            unsupported_not: is_listed(test, &self.overrides.supported),
        };
        Ok(TestResult::from_python(settings.bridge.execute(&request, || self.launcher.is_interrupted())?))
    }

    fn execute_natively(&self, test: &Test, prepared: &PreparedTest, transcript: &mut Transcript) -> TestResult {
        let (mut verdict, mut attempt_count) = (Verdict::Fail, 0);
        while verdict == Verdict::Fail && attempt_count < prepared.max_attempts {
            attempt_count += 1;
            let mut scope = Scope::default();
            scope.set_distinct_layouts(prepared.compares_outputs);
            scope.set_keeps_descendants(!test.uses_driver());
            let shell = self.create_shell(test, &prepared.paths, scope, transcript);
            verdict = run_commands(shell, &prepared.commands, self.get_timeout(test));
        }
        let log = if verdict.is_failure() { transcript.take_failure_log() } else { transcript.take_full_log() };
        let verdict = match verdict {
            Verdict::Pass if attempt_count > 1 => Verdict::FlakyPass,
            verdict => apply_xfail(verdict, prepared.is_expected_to_fail),
        };
        if test.uses_driver() && !verdict.is_failure() {
            let _ = std::fs::remove_dir_all(&prepared.paths.working_directory);
        }
        TestResult { attempt_count, max_attempts: prepared.max_attempts, ..TestResult::new(verdict, log) }
    }

    fn create_paths(&self, test: &Test) -> io::Result<TestPaths> {
        let mut temp_name = test.path.file_name().unwrap_or_default().to_owned();
        temp_name.push(".tmp");
        if let Some(settings) = test.suite.python() {
            let mut working_directory = settings.root.exec_root.join(&test.relative);
            working_directory.pop();
            std::fs::create_dir_all(working_directory.join("Output"))?;
            return Ok(TestPaths { temp_path: working_directory.join("Output").join(temp_name), working_directory });
        }
        // Numbered, not random: a random name could occasionally match a CHECK-NOT.
        let base = std::path::absolute(self.scratch.get_output_directory().join(&test.relative))?;
        std::fs::create_dir_all(base.parent().unwrap_or(&base))?;
        let mut number = 0;
        loop {
            let working_directory = base.with_added_extension(number.to_string());
            match std::fs::create_dir(&working_directory) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                result => {
                    return result
                        .map(|()| TestPaths { temp_path: working_directory.join(temp_name), working_directory });
                }
            }
        }
    }

    fn create_expander<'a>(&'a self, test: &Test, paths: &TestPaths, features: &'a Features) -> Expander<'a> {
        let mut substitutions = test.suite.substitutions.clone();
        if test.uses_driver() {
            let given = self.overrides.substitutions.iter().map(|(name, value)| Substitution::literal(name, value));
            substitutions.splice(..0, given);
            substitutions.extend(script::list_driver_substitutions(self.driver));
        }
        substitutions.extend(script::list_path_substitutions(&test.path, &paths.temp_path, test.uses_driver()));
        Expander {
            substitutions,
            features,
            recursion_limit: test.suite.python().and_then(|settings| settings.expansion_limit),
            sysroots: self.scratch.sysroots(),
            manifest_directories: test.list_manifest_directories(),
        }
    }

    fn get_timeout(&self, test: &Test) -> Duration {
        let default = if test.uses_driver() { DEFAULT_TIMEOUT } else { PYTHON_SUITE_TIMEOUT };
        self.overrides.timeout.or(test.suite.timeout).unwrap_or(default)
    }

    fn create_shell<'a>(
        &'a self,
        test: &'a Test,
        paths: &TestPaths,
        scope: Scope,
        transcript: &'a mut Transcript,
    ) -> Shell<'a> {
        let (python, timeout) = (test.suite.python(), self.get_timeout(test));
        Shell {
            launcher: self.launcher,
            driver: self.driver,
            lit: python.map(|settings| &*settings.installation),
            scope: Arc::new(scope),
            working_directory: paths.working_directory.clone(),
            environment: self.create_environment(test),
            deadline: Instant::now().checked_add(timeout).filter(|_| !timeout.is_zero()),
            pipefail: python.is_none_or(|settings| settings.pipefail),
            state: Default::default(),
            transcript,
            dry_run_commands: None,
        }
    }

    fn create_environment(&self, test: &Test) -> Environment {
        let mut environment = Environment::new();
        if test.uses_driver() {
            environment.clone_from(&self.driver.environment);
            environment.insert("TMPDIR".into(), self.scratch.get_temp_directory().into());
            environment.entry("PATH".into()).and_modify(|path| {
                let first = self.overrides.search_path.iter().flat_map(std::path::absolute);
                *path = std::env::join_paths(first.chain(std::env::split_paths(path))).unwrap_or(path.clone());
            });
        }
        environment.extend(test.suite.environment.iter().map(|(name, value)| (name.into(), value.into())));
        if test.suite.python().is_some_and(|settings| settings.installation.is_known_release) {
            environment.insert("LIT_CURRENT_TESTCASE".into(), test.name().into());
        }
        environment
    }
}

fn run_commands(mut shell: Shell, commands: &[(Line, Sequence)], timeout: Duration) -> Verdict {
    let failure = commands.iter().find_map(|(line, sequence)| {
        shell.transcript.start_line(line);
        Some(shell.run(sequence)).filter(|result| !matches!(result, Ok(true)))
    });
    if shell.scope.kill_survivors() {
        shell.transcript.add_warning(shell::SURVIVORS_WARNING);
    }
    let (verdict, note) = match failure {
        None => return Verdict::Pass,
        Some(Ok(_)) => return Verdict::Fail,
        Some(Err(AbortReason::ShellError(cause))) => (Verdict::Fail, cause),
        Some(Err(AbortReason::Unresolved(cause))) => (Verdict::HarnessError(cause.clone()), cause),
        Some(Err(AbortReason::OutputLimitExceeded)) => {
            (Verdict::Fail, "The limit on a command's output is 256 MiB".into())
        }
        Some(Err(AbortReason::TimedOut)) => {
            (Verdict::TimedOut, format!("Reached timeout of {} seconds", timeout.as_secs_f64()))
        }
        Some(Err(AbortReason::Interrupted)) => (Verdict::HarnessError("interrupted".into()), "Interrupted".into()),
        Some(Err(AbortReason::Refused(feature))) => {
            (Verdict::Refused(feature.clone()), format!("The reference driver does not model: {feature}"))
        }
    };
    shell.transcript.add_note(&note);
    verdict
}

fn is_listed(test: &Test, names: &[String]) -> bool {
    names.iter().any(|name| *name == test.name() || test.relative == *name)
}

fn apply_xfail(verdict: Verdict, is_expected_to_fail: bool) -> Verdict {
    match verdict {
        Verdict::Pass if is_expected_to_fail => Verdict::UnexpectedPass,
        Verdict::Fail if is_expected_to_fail => Verdict::ExpectedFailure,
        verdict => verdict,
    }
}
