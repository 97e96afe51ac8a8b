//! Decides which tests run, and in what order.

use std::hash::{BuildHasher, RandomState};

use regex::Regex;

use crate::Test;
use crate::test_times::TestTimes;

#[derive(Default)]
pub struct Selection {
    pub filter: Option<Regex>,
    pub filter_out: Option<Regex>,
    /// Select only the tests that failed in the previous run.
    pub only_failed: bool,
    /// The shard's number, from one, and the number of shards.
    pub shard: Option<(usize, usize)>,
    pub order: Order,
    pub max_tests: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The previous run's failures, then the slowest tests. Without a record of times, the largest files.
    #[default]
    SlowestFirst,
    Lexical,
    Random,
}

#[derive(Debug, thiserror::Error)]
pub enum EmptySelection {
    #[error("filter did not match any tests (of {discovered_count} discovered)")]
    Filter { discovered_count: usize },
    #[error("shard does not contain any tests")]
    Shard,
}

impl Selection {
    /// Shards are cut before ordering, so that machines with different records of test times agree on them.
    pub fn select_tests<'a>(&self, tests: &'a [Test]) -> Result<Vec<&'a Test>, EmptySelection> {
        let is_match = |regex: &Option<Regex>, test: &Test| regex.as_ref().map(|regex| regex.is_match(&test.name()));
        let mut times = TestTimes::default();
        let mut matching = tests
            .iter()
            .filter(|test| !self.only_failed || times.get_seconds(test).is_some_and(f64::is_sign_negative))
            .filter(|test| {
                is_match(&self.filter, test) != Some(false) && is_match(&self.filter_out, test) != Some(true)
            })
            .peekable();
        matching.peek().ok_or(EmptySelection::Filter { discovered_count: tests.len() })?;
        let (shard_number, shard_count) = self.shard.unwrap_or((1, 1));
        let mut selected: Vec<_> = matching.skip(shard_number.saturating_sub(1)).step_by(shard_count.max(1)).collect();
        self.order.sort(&mut selected);
        selected.truncate(self.max_tests.unwrap_or(usize::MAX));
        if selected.is_empty() { Err(EmptySelection::Shard) } else { Ok(selected) }
    }
}

impl Order {
    pub fn sort(self, tests: &mut [&Test]) {
        let (mut times, random) = (TestTimes::default(), RandomState::new());
        match self {
            Order::Lexical => tests.sort_by(|left, right| left.compare_names(right)),
            Order::Random => tests.sort_by_cached_key(|test| random.hash_one(&test.path)),
            Order::SlowestFirst => tests.sort_by_cached_key(|test| {
                std::cmp::Reverse(match times.get_seconds(test) {
                    Some(seconds) => (seconds.is_sign_negative(), (seconds.abs() * 1e6) as u64, 0),
                    None => (false, u64::MAX, test.path.metadata().map_or(0, |metadata| metadata.len())),
                })
            }),
        }
    }
}
