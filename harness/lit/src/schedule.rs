//! Runs tests on several threads, within the limits of their parallelism groups.

use std::collections::{HashMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::python::ParallelismGroup;
use crate::results::Finished;
pub use crate::selection::{EmptySelection, Order, Selection};
pub use crate::test_times::record_times;
use crate::{Runner, Test, TestResult};

struct Queue<'a, 't> {
    remaining: std::slice::Iter<'t, &'a Test>,
    groups: HashMap<&'a ParallelismGroup, GroupState<'a>>,
}

#[derive(Default)]
struct GroupState<'a> {
    running_count: usize,
    /// Tests that were reached while the group was full. The workers that run the group take them next.
    deferred: VecDeque<&'a Test>,
}

impl<'a> Queue<'a, '_> {
    /// Returns the next test for a worker that has just finished `previous`.
    fn take_next(&mut self, previous: Option<&'a Test>) -> Option<&'a Test> {
        let get_group = |test: &'a Test| test.suite.python()?.parallelism_group.as_ref();
        if let Some(state) = previous.and_then(get_group).and_then(|group| self.groups.get_mut(group)) {
            match state.deferred.pop_front() {
                Some(test) => return Some(test),
                None => state.running_count -= 1,
            }
        }
        for &test in &mut self.remaining {
            let Some(group) = get_group(test) else { return Some(test) };
            let state = self.groups.entry(group).or_default();
            if state.running_count < group.limit.max(1) {
                state.running_count += 1;
                return Some(test);
            }
            state.deferred.push_back(test);
        }
        None
    }
}

pub fn count_processors() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

/// Reports each result on the calling thread. On `Break`, an interrupt or `Overrides::max_time`, the running tests are
/// killed and have no result.
pub fn run_all<'a>(
    runner: &Runner,
    tests: &[&'a Test],
    thread_count: usize,
    mut report: impl FnMut(&mut Finished<'a>) -> ControlFlow<()>,
) -> Vec<Finished<'a>> {
    if let Some(settings) = tests.iter().find_map(|test| test.suite.python()) {
        process::set_inherited_limits(settings.installation.umask, &settings.installation.resource_limits);
    }
    let queue = Mutex::new(Queue { remaining: tests.iter(), groups: HashMap::new() });
    let take_next = |previous| queue.lock().unwrap_or_else(PoisonError::into_inner).take_next(previous);
    let (start, (sender, receiver)) = (Instant::now(), channel());
    std::thread::scope(|scope| {
        for (worker_index, sender) in std::iter::repeat_n(sender, thread_count.clamp(1, tests.len().max(1))).enumerate()
        {
            scope.spawn(move || {
                let mut current = None;
                while let Some(test) = take_next(current) {
                    current = Some(test);
                    let result = TestResult { worker_index, ..runner.run(test) };
                    if runner.launcher.is_interrupted() || sender.send(Finished { test, result }).is_err() {
                        break;
                    }
                }
            });
        }
        let mut results = Vec::new();
        loop {
            let remaining_time = runner.overrides.max_time.unwrap_or(Duration::MAX).checked_sub(start.elapsed());
            let flow = match remaining_time.map(|timeout| receiver.recv_timeout(timeout)) {
                Some(Ok(finished)) => report(results.push_mut(finished)),
                Some(Err(RecvTimeoutError::Disconnected)) => return results,
                Some(Err(RecvTimeoutError::Timeout)) | None => ControlFlow::Break(()),
            };
            if flow.is_break() {
                runner.launcher.interrupt();
                return results;
            }
        }
    })
}
