//! lit's record of how long each test took, and whether it failed, in the previous run.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::Test;
use crate::results::Finished;

/// Each line has the seconds (negative after a failure), then a test's path in its suite.
const FILE_NAME: &str = ".lit_test_times.txt";
/// Keeps the sign of a failure that took no measurable time.
const MIN_SECONDS: f64 = 1e-6;

type SuiteTimes = HashMap<OsString, f64>;

/// The record of each `lit.cfg.py` suite, by its execution root, read on first use.
#[derive(Default)]
pub struct TestTimes<'a>(HashMap<&'a OsStr, SuiteTimes>);

impl<'a> TestTimes<'a> {
    pub fn get_seconds(&mut self, test: &'a Test) -> Option<f64> {
        self.load_suite(test)?.get(test.relative.as_os_str()).copied()
    }

    fn load_suite(&mut self, test: &'a Test) -> Option<&mut SuiteTimes> {
        let root = &test.suite.python()?.root;
        let read_either = || read_times(&root.exec_root).or_else(|| read_times(&root.source_root)).unwrap_or_default();
        Some(self.0.entry(root.exec_root.as_os_str()).or_insert_with(read_either))
    }
}

/// Updates the record of each `lit.cfg.py` suite. It only guides the order, so a failure to write is ignored.
pub fn record_times(finished: &[Finished]) {
    let mut times = TestTimes::default();
    for Finished { test, result } in finished {
        let Some(suite_times) = times.load_suite(test) else { continue };
        let sign = if result.verdict.is_failure() { -1.0 } else { 1.0 };
        suite_times.insert(test.relative.clone().into(), sign * result.elapsed.as_secs_f64().max(MIN_SECONDS));
    }
    for (exec_root, suite_times) in times.0 {
        let lines = suite_times.iter().map(|(test, seconds)| format!("{seconds:e} {}\n", test.display()));
        let _ = fs::write_atomically(&Path::new(exec_root).join(FILE_NAME), lines.collect::<String>());
    }
}

fn read_times(directory: &Path) -> Option<SuiteTimes> {
    let parse_line =
        |line: &str| line.split_once(' ').and_then(|(seconds, test)| Some((test.into(), seconds.parse().ok()?)));
    Some(std::fs::read_to_string(directory.join(FILE_NAME)).ok()?.lines().filter_map(parse_line).collect())
}
