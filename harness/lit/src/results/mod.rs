//! A run's results in lit's own forms, which existing scripts read.

mod files;
mod text;

use std::borrow::Cow;
use std::collections::HashSet;
use std::time::Duration;

pub use files::ReportFormat;
pub use text::{SummaryOptions, format_suites, format_used_features};

use crate::{ResultCode, Test, TestResult};

pub struct Finished<'a> {
    pub test: &'a Test,
    pub result: TestResult,
}

pub struct Results<'a> {
    /// Sorted by name. A GoogleTest shard is replaced by its subtests.
    entries: Vec<Entry<'a>>,
    elapsed: Duration,
}

struct Entry<'a> {
    test: Cow<'a, Test>,
    is_selected: bool,
    /// Absent if the test did not run.
    result: Option<Box<TestResult>>,
}

impl Entry<'_> {
    fn code(&self) -> &ResultCode {
        let get_unrun_code = || ResultCode::get_standard(if self.is_selected { "SKIPPED" } else { "EXCLUDED" });
        self.result.as_ref().map_or_else(get_unrun_code, |result| result.code())
    }

    fn elapsed(&self) -> Duration {
        self.result.as_ref().map_or(Duration::ZERO, |result| result.elapsed)
    }
}

impl<'a> Results<'a> {
    pub fn new(all: &'a [Test], selected: &[&'a Test], finished: Vec<Finished<'a>>, elapsed: Duration) -> Self {
        let selected: HashSet<_> = selected.iter().copied().map(std::ptr::from_ref).collect();
        let executed: HashSet<_> = finished.iter().map(|finished| std::ptr::from_ref(finished.test)).collect();
        let mut entries = Vec::with_capacity(all.len());
        for test in all.iter().filter(|test| !executed.contains(&std::ptr::from_ref(*test))) {
            let is_selected = selected.contains(&std::ptr::from_ref(test));
            if is_selected || !test.suite.python().is_some_and(|settings| settings.is_gtest_shard) {
                entries.push(Entry { test: Cow::Borrowed(test), is_selected, result: None });
            }
        }
        for Finished { test, mut result } in finished {
            let Some(subtests) = result.python.as_mut().and_then(|python| python.subtests.take()) else {
                entries.push(Entry { test: Cow::Borrowed(test), is_selected: true, result: Some(result.into()) });
                continue;
            };
            for subtest in subtests {
                let test = Cow::Owned(Test { relative: subtest.name.clone().into(), ..test.clone() });
                let TestResult { start_time, worker_index, .. } = result;
                let subtest_result = TestResult { start_time, worker_index, ..TestResult::from_python(subtest) };
                result.start_time += subtest_result.elapsed;
                entries.push(Entry { test, is_selected: true, result: Some(subtest_result.into()) });
            }
        }
        entries.sort_by(|left, right| left.test.compare_names(&right.test));
        Results { entries, elapsed }
    }

    pub fn keep_only_failures(&mut self) {
        self.entries.retain(|entry| entry.code().is_failure);
    }

    /// For a shard's report files: a test listed as skipped could mask its failure in another shard.
    pub fn keep_only_selected(&mut self) {
        self.entries.retain(|entry| entry.is_selected);
    }

    pub fn has_failures(&self) -> bool {
        self.entries.iter().any(|entry| entry.code().is_failure)
    }

    /// The number of selected tests that did not run, because the run stopped early.
    pub fn count_unrun(&self) -> usize {
        self.entries.iter().filter(|entry| entry.is_selected && entry.result.is_none()).count()
    }
}
