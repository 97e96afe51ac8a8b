//! The RUN/CHECK tests of a conformance run.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use build::Entry;
use compare::RichText;
use lit::results::Finished;
use lit::{Overrides, Test, Verdict};
use regex::Regex;

use super::run::PartContext;
use super::{Check, CheckFinding, CheckStatus, Part, UNSUPPORTED_CHECK};
use crate::corpus::run_tests;
use crate::diff::list_corpus_commands;

static BUG_LINE: LazyLock<Regex> = compare::pattern!(r"Upstream bug: (.*)");
static FIXED_RELEASE: LazyLock<Regex> = compare::pattern!(r"XFAIL: clang<(\d+)");
static FAILED_LINE: LazyLock<Regex> = compare::pattern!(r"RUN: (at line \d+)");

impl PartContext<'_> {
    pub fn check_corpus(&mut self) {
        let run = self.run;
        let list_commands = || list_corpus_commands(&run.suite.tests, self.driver, run.scratch);
        let entries = run.waivers.has_check(UNSUPPORTED_CHECK).then(list_commands).unwrap_or_default();
        let mut commands_by_test = HashMap::<&str, Vec<&[String]>>::new();
        for entry in &entries {
            if let Entry::Command(command) = entry {
                let test_name = command.name.rsplit_once(':').map_or("", |(name, _)| name);
                commands_by_test.entry(test_name).or_default().push(&command.invocation.args);
            }
        }
        let is_selected = |test: &&Test| {
            let name = test.relative.to_string_lossy();
            self.select_check(Part::Corpus, &name, commands_by_test.get(&*name).map_or(&[], Vec::as_slice))
        };
        let tests = run.suite.tests.iter().filter(is_selected).collect();
        let overrides = || Overrides { timeout: Some(run.timeout), ..Overrides::default() };
        let finished = run_tests(self.driver, tests, run.scratch, overrides(), || (run.report_progress)(0, 1));
        let failed = list_tests_with(&finished, &Verdict::Fail);
        let mut setting_dependent = HashSet::new();
        if let Some(settings) = self.settings.filter(|_| run.suite.is_built_in && !failed.is_empty()) {
            let rerun = |reference, tests| run_tests(reference, tests, run.scratch, overrides(), || {});
            let fail_with_settings = list_tests_with(&rerun(&settings.configured_reference, failed), &Verdict::Fail);
            let pass_without = list_tests_with(&rerun(&settings.default_reference, fail_with_settings), &Verdict::Pass);
            setting_dependent.extend(pass_without.into_iter().map(|test| &test.path));
        }
        self.checks.extend(
            finished.iter().map(|finished| create_check(finished, setting_dependent.contains(&finished.test.path))),
        );
    }
}

fn list_tests_with<'a>(finished: &[Finished<'a>], verdict: &Verdict) -> Vec<&'a Test> {
    finished.iter().filter(|finished| finished.result.verdict == *verdict).map(|finished| finished.test).collect()
}

fn create_check(Finished { test, result }: &Finished, depends_on_settings: bool) -> Check {
    let name = test.relative.display().to_string();
    let has_xfail = matches!(result.verdict, Verdict::ExpectedFailure | Verdict::UnexpectedPass);
    let (status, detail) = match (&result.verdict, has_xfail.then(|| describe_upstream_bug(test)).flatten()) {
        _ if depends_on_settings => (CheckStatus::Skipped, "It assumes upstream's default build settings.".into()),
        (Verdict::Pass | Verdict::FlakyPass, _) => (CheckStatus::Passed, String::new()),
        (Verdict::ExpectedFailure, Some(bug)) => (CheckStatus::HasUpstreamBug, bug),
        (Verdict::UnexpectedPass, Some(bug)) => (CheckStatus::FixesUpstreamBug, bug),
        (Verdict::ExpectedFailure, None) => (CheckStatus::ExpectedFailure, result.log.clone()),
        (Verdict::UnexpectedPass, None) => (CheckStatus::Failed, "It was expected to fail, and passed.".into()),
        (Verdict::Fail | Verdict::TimedOut, _) => (CheckStatus::Failed, result.log.clone()),
        (Verdict::Skipped(reason), _) => (CheckStatus::Skipped, reason.clone()),
        (Verdict::Excluded, _) => (CheckStatus::Skipped, result.log.clone()),
        (Verdict::Refused(_), _) => (CheckStatus::Refused, result.log.clone()),
        (Verdict::HarnessError(_), _) => (CheckStatus::Unresolved, result.log.clone()),
    };
    let mut check = Check::new(Part::Corpus, &name, status, detail);
    if status == CheckStatus::Failed {
        let location = FAILED_LINE.captures(&check.detail).map(|found| format!(" {}", &found[1])).unwrap_or_default();
        let text = RichText::from("the test ").code(&name).text(format!(" fails{location}"));
        let cause = RichText::from("tests in ").code(name.rsplit_once('/').map_or("corpus", |(topic, _)| topic));
        check.findings.push(CheckFinding::new(text, cause, String::new()));
    }
    check
}

/// The test's `Upstream bug:` line, and the release that fixed it.
fn describe_upstream_bug(test: &Test) -> Option<String> {
    let text = fs::read_text(&test.path).ok()?;
    let fix = FIXED_RELEASE
        .captures(&text)
        .map_or("Not fixed upstream".into(), |found| format!("Fixed in clang {}", &found[1]));
    Some(format!("{fix}: {}", &BUG_LINE.captures(&text)?[1]))
}
