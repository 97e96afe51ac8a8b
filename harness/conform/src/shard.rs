//! Splits a run's cases among several machines.

use std::fmt;
use std::str::FromStr;

/// Takes every `count`th case. It is written `I/N`, and the first shard is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The shard that has every case.
    pub const ALL: Self = Self { index: 1, count: 1 };

    /// Whether the case at the zero-based `case_index` belongs to this shard.
    pub fn contains(self, case_index: usize) -> bool {
        case_index as u64 % self.count == self.index - 1
    }

    /// This shard's indices among `case_count` cases.
    pub fn list_indices(self, case_count: u64) -> impl Iterator<Item = u64> {
        (self.index - 1..case_count).step_by(self.count as usize)
    }

    /// How many of `case_count` cases belong to this shard.
    pub fn count_cases(self, case_count: u64) -> usize {
        case_count.saturating_sub(self.index - 1).div_ceil(self.count) as usize
    }

    /// Every shard of the same run, in order.
    pub fn list_siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.count).map(move |index| Self { index, ..self })
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.filter(|(index, count)| (1..=*count).contains(index));
        shard.map(|(index, count)| Self { index, count }).ok_or("write I/N, with I from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}
