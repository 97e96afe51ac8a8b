//! lit's report files.

use std::collections::BTreeMap;
use std::io;
use std::time::SystemTime;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

use super::{Entry, Results};
use crate::{TestResult, Verdict};

/// The release of lit whose formats these are.
const FORMAT_VERSION: [u32; 3] = [22, 1, 0];

#[derive(Clone, Copy, Debug)]
pub enum ReportFormat {
    Json,
    Xunit,
    ResultDb,
    TimeTrace,
}

impl Results<'_> {
    pub fn format_report(&self, format: ReportFormat) -> io::Result<String> {
        let create_document = |tests: Vec<Value>| json!({ "__version__": FORMAT_VERSION, "elapsed": self.elapsed.as_secs_f64(), "tests": tests });
        let document = match format {
            ReportFormat::Xunit => return self.format_xunit(),
            ReportFormat::Json => create_document(self.describe_with_micro_results("", describe_for_json)),
            ReportFormat::ResultDb => {
                create_document(self.describe_with_micro_results("microres", describe_for_resultdb))
            }
            ReportFormat::TimeTrace => json!({ "traceEvents": self.list_trace_events() }),
        };
        Ok(format!("{document:#}\n"))
    }

    fn list_executed(&self) -> impl Iterator<Item = (String, &TestResult)> {
        let entries = self.entries.iter().filter(|entry| !matches!(&*entry.code().name, "EXCLUDED" | "SKIPPED"));
        entries.filter_map(|entry| Some((entry.test.name(), entry.result.as_deref()?)))
    }

    fn describe_with_micro_results(&self, micro_suffix: &str, describe: fn(&str, &TestResult) -> Value) -> Vec<Value> {
        let mut values = Vec::new();
        for (name, result) in self.list_executed() {
            for micro in result.micro_results() {
                let micro_result =
                    TestResult { start_time: result.start_time, ..TestResult::from_python(micro.clone()) };
                values.push(describe(&format!("{name}:{}{micro_suffix}", micro.name), &micro_result));
            }
            values.push(describe(&name, result));
        }
        values
    }

    fn list_trace_events(&self) -> Vec<Value> {
        let origin = self.list_executed().map(|(_, result)| result.start_time).min().unwrap_or(SystemTime::UNIX_EPOCH);
        let create_event = |(name, result): (String, &TestResult)| {
            let offset = result.start_time.duration_since(origin).unwrap_or_default();
            let [start, duration] = [offset, result.elapsed].map(|duration| duration.as_micros() as u64);
            json!({ "pid": result.worker_index, "tid": 1, "ph": "X", "ts": start, "dur": duration, "name": name })
        };
        self.list_executed().filter(|(_, result)| result.code().name != "UNSUPPORTED").map(create_event).collect()
    }

    fn format_xunit(&self) -> io::Result<String> {
        let mut suites = BTreeMap::new();
        for entry @ Entry { test, .. } in &self.entries {
            let suite = remove_noncharacters(&test.suite.name).replace('.', "-");
            let path = remove_noncharacters(&test.relative.to_string_lossy());
            let (directory, name) = path.rsplit_once('/').unwrap_or((&suite, &path));
            let mut case = TestCase::new(name, get_xunit_status(entry));
            case.set_classname(format!("{suite}.{}", directory.replace('.', "_"))).set_time(entry.elapsed());
            suites.entry(suite).or_insert_with_key(|name| TestSuite::new(name)).add_test_case(case);
        }
        let mut report = quick_junit::Report::new("lit");
        report.set_time(self.elapsed).add_test_suites(suites.into_values());
        report.to_string().map_err(io::Error::other)
    }
}

fn describe_for_json(name: &str, result: &TestResult) -> Value {
    let elapsed = result.elapsed.as_secs_f64();
    let mut value = json!({ "name": name, "code": result.code().name, "output": result.log, "elapsed": elapsed });
    if !result.metrics().is_empty() {
        value["metrics"] = result.metrics().iter().map(|metric| (metric.name.clone(), metric.value.clone())).collect();
    }
    value
}

fn describe_for_resultdb(name: &str, result: &TestResult) -> Value {
    const ARTIFACT: &str = "artifact-content-in-request";
    let status = match result.verdict {
        Verdict::Pass | Verdict::FlakyPass | Verdict::UnexpectedPass => "PASS",
        Verdict::Fail | Verdict::ExpectedFailure => "FAIL",
        Verdict::Skipped(_) | Verdict::Excluded => "SKIP",
        Verdict::TimedOut | Verdict::Refused(_) | Verdict::HarnessError(_) => "ABORT",
    };
    json!({
        "testId": name,
        "status": status,
        "expected": !result.code().is_failure,
        "start_time": humantime::format_rfc3339_micros(result.start_time).to_string(),
        "duration": format!("{:.9}s", result.elapsed.as_secs_f64()),
        "summary_html": format!("<p><text-artifact artifact-id=\"{ARTIFACT}\"></p>"),
        "artifacts": { ARTIFACT: { "contents": BASE64_STANDARD.encode(&result.log) } },
    })
}

fn get_xunit_status(entry: &Entry) -> TestCaseStatus {
    let skip_reason = match (&*entry.code().name, entry.result.as_deref()) {
        ("EXCLUDED", _) => "Test not selected (--filter, --max-tests)",
        ("SKIPPED", _) | (_, None) => "User interrupt",
        (_, Some(TestResult { verdict: Verdict::Skipped(reason), .. })) => reason,
        (_, Some(result)) if result.code().is_failure => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_description(remove_noncharacters(&result.log));
            return status;
        }
        _ => return TestCaseStatus::success(),
    };
    let mut status = TestCaseStatus::skipped();
    status.set_message(remove_noncharacters(skip_reason));
    status
}

/// XML cannot hold these two, and `quick_junit` removes only control characters.
fn remove_noncharacters(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "")
}
