//! The text that lit prints: a test's details, the summary, and the `--show-*` listings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Entry, Finished, Results};
use crate::python::Metric;
use crate::script::{Script, list_feature_tokens, read_test};
use crate::{ResultCode, Test};

const RULE: &str = "********************";
const SHORT_RULE: &str = "**********";

#[derive(Default)]
pub struct SummaryOptions<'a> {
    /// Omit the elapsed time, and count only failures.
    pub is_terse: bool,
    /// The names of the result codes whose tests are listed, besides failures.
    pub listed_codes: &'a [&'a str],
    /// List tests by their paths from this directory, not by their names.
    pub base_directory: Option<PathBuf>,
}

impl Finished<'_> {
    /// The log if `includes_log`, then any test updates, metrics and micro results, between lit's banners.
    pub fn format_details(&self, includes_log: bool) -> String {
        let Finished { test, result } = self;
        let format_metrics = |metrics: &[Metric], indent: &str, separator: &str| -> String {
            metrics.iter().map(|metric| format!("{indent}{}:{separator}{} \n", metric.name, metric.text)).collect()
        };
        let mut sections = Vec::new();
        if includes_log {
            let banner = result.verdict.is_failure().then(|| format!("{RULE} TEST '{}' FAILED {RULE}\n", test.name()));
            sections.push(banner.unwrap_or_default() + &result.log);
        }
        if let Some(python) = result.python.as_ref().filter(|python| !python.updates.is_empty()) {
            sections.push(python.updates.join("\n") + "\n");
        }
        if !result.metrics().is_empty() {
            let metrics = format_metrics(result.metrics(), "", " ");
            sections.push(format!("{SHORT_RULE} TEST '{}' RESULTS {SHORT_RULE}\n{metrics}", test.name()));
        }
        if !result.micro_results().is_empty() {
            let micro_results = result.micro_results().iter();
            let texts = micro_results.map(|micro| {
                format!("*** MICRO-TEST: {}\n{}", micro.name, format_metrics(&micro.metrics, "    ", "  "))
            });
            sections.push(texts.collect());
        }
        if sections.is_empty() {
            String::new()
        } else {
            format!("{}{RULE}\n", sections.join(&format!("{SHORT_RULE}\n")))
        }
    }
}

impl Results<'_> {
    pub fn format_summary(&self, options: &SummaryOptions) -> String {
        let mut groups = BTreeMap::<_, Vec<&Entry>>::new();
        for entry in &self.entries {
            let rank = ResultCode::STANDARD.iter().position(|code| code.name == entry.code().name);
            groups.entry((rank.unwrap_or(usize::MAX), &entry.code().name)).or_default().push(entry);
        }
        let (mut text, mut counts) = (String::new(), Vec::new());
        for entries in groups.values() {
            let code = entries[0].code();
            if code.is_failure || options.listed_codes.contains(&&*code.name) {
                let format_name = |entry: &&Entry| match &options.base_directory {
                    Some(base) => format!("  {}\n", make_relative(&entry.test.path, base).display()),
                    None => format!("  {}\n", entry.test.name()),
                };
                let names: String = entries.iter().map(format_name).collect();
                text += &format!("{RULE}\n{} Tests ({}):\n{names}\n", code.label, entries.len());
            }
            counts.extend((code.is_failure || !options.is_terse).then_some((&code.label, entries.len())));
        }
        if !options.is_terse {
            text += &format!("\nTesting Time: {:.2}s\n", self.elapsed.as_secs_f64());
        }
        text += &format!("\nTotal Discovered Tests: {}\n", self.entries.len());
        let label_width = counts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        let count_width = counts.iter().map(|(_, count)| count.to_string().len()).max().unwrap_or(0);
        for (label, count) in counts {
            let percentage = count as f64 * 100.0 / self.entries.len() as f64;
            text += &format!("  {label:label_width$}: {count:count_width$} ({percentage:.2}%)\n");
        }
        text
    }

    pub fn format_slowest(&self, max_count: usize) -> String {
        let mut entries: Vec<_> = self.entries.iter().filter(|entry| entry.result.is_some()).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.elapsed()));
        let format_line = |entry: &&Entry| format!("{:.2}s: {}\n", entry.elapsed().as_secs_f64(), entry.test.name());
        let lines: String = entries.iter().take(max_count).map(format_line).collect();
        format!("Slowest Tests:\n{}\n{lines}\n", "-".repeat(74))
    }
}

fn make_relative(path: &Path, base: &Path) -> PathBuf {
    let common_count = path.components().zip(base.components()).take_while(|(left, right)| left == right).count();
    let parents = base.components().skip(common_count).map(|_| std::path::Component::ParentDir);
    parents.chain(path.components().skip(common_count)).collect()
}

/// The output of `--show-suites`.
pub fn format_suites(tests: &[Test]) -> String {
    let mut suites = BTreeMap::new();
    for test in tests {
        let source_root = test.path.ancestors().nth(test.relative.components().count()).unwrap_or(&test.path);
        let exec_root = test.suite.python().map(|settings| &settings.root.exec_root);
        suites.entry((&test.suite.name, source_root, exec_root)).or_insert((&test.suite, 0)).1 += 1;
    }
    let mut text = String::from("-- Test Suites --\n");
    for ((name, source_root, exec_root), (suite, test_count)) in suites {
        let root = suite.python().map(|settings| &settings.root);
        let features = Vec::from_iter(root.map_or(&suite.features, |root| &root.features).iter().cloned()).join(" ");
        let mut substitutions: Vec<_> = match root {
            Some(root) => root.substitutions.iter().map(|(pattern, value, _)| (&**pattern, &**value)).collect(),
            None => {
                suite.substitutions.iter().map(|substitution| (substitution.pattern(), substitution.value())).collect()
            }
        };
        substitutions.sort();
        let substitutions: Vec<_> =
            substitutions.iter().map(|(pattern, value)| format!("{pattern} => {value}")).collect();
        text += &format!("  {name} - {test_count} tests\n    Source Root: {}\n", source_root.display());
        text.extend(exec_root.map(|exec_root| format!("    Exec Root  : {}\n", exec_root.display())));
        text += &format!("    Available Features: {features}\n");
        text += &format!("    Available Substitutions: {}\n", substitutions.join(&format!("{:30}", "\n")));
    }
    text
}

/// The output of `--show-used-features`.
pub fn format_used_features(tests: &[Test]) -> String {
    let mut features = BTreeSet::new();
    for script in tests.iter().filter_map(|test| Script::parse(&read_test(&test.path).ok()?).ok()) {
        let conditions = script.requires.iter().chain(&script.unsupported).chain(&script.expected_failures);
        features.extend(conditions.flat_map(|line| list_feature_tokens(&line.text)).map(str::to_owned));
    }
    Vec::from_iter(features).join(" ") + "\n"
}
