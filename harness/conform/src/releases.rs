//! The clang releases that a waiver or a golden is about.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

/// Written as `22`, `19-22`, `17+`, a list of those, or `all`.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Releases {
    text: String,
    /// Empty for every release.
    ranges: Vec<RangeInclusive<u32>>,
}

impl Releases {
    /// The range that ends at `open_end` also covers every later release.
    pub fn from_set(releases: &BTreeSet<u32>, open_end: Option<u32>) -> Self {
        let releases = Vec::from_iter(releases.iter().copied());
        let describe_run = |run: &[u32]| match (run[0], run[run.len() - 1]) {
            (first, last) if Some(last) == open_end => (format!("{first}+"), first..=u32::MAX),
            (first, last) if first == last => (first.to_string(), first..=last),
            (first, last) => (format!("{first}-{last}"), first..=last),
        };
        let (texts, ranges): (Vec<_>, _) = releases.chunk_by(|one, next| one + 1 == *next).map(describe_run).unzip();
        Self { text: texts.join(","), ranges }
    }

    pub fn to_set(&self) -> Result<BTreeSet<u32>, String> {
        const MAX_RELEASE_COUNT: usize = 100;
        let releases: Vec<_> = self.ranges.iter().cloned().flatten().take(MAX_RELEASE_COUNT + 1).collect();
        match releases.len() {
            1..=MAX_RELEASE_COUNT => Ok(releases.into_iter().collect()),
            _ => Err(format!("`{self}` is not a finite list of at most {MAX_RELEASE_COUNT} releases")),
        }
    }

    /// A driver that does not tell its release is covered only by `all`.
    pub fn covers(&self, release: Option<u32>) -> bool {
        self.ranges.is_empty()
            || release.is_some_and(|release| self.ranges.iter().any(|range| range.contains(&release)))
    }
}

impl std::str::FromStr for Releases {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim().to_owned().try_into()
    }
}

impl TryFrom<String> for Releases {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let range = |part: &str| {
            let number = |digits: &str| digits.trim().parse().ok();
            let range = match (part.trim().strip_suffix('+'), part.split_once('-')) {
                (Some(first), _) => number(first)?..=u32::MAX,
                (None, Some((first, last))) => number(first)?..=number(last)?,
                (None, None) => number(part)?..=number(part)?,
            };
            Some(range).filter(|range| !range.is_empty())
        };
        match if text == "all" { Some(Vec::new()) } else { text.split(',').map(range).collect() } {
            Some(ranges) => Ok(Self { text, ranges }),
            None => Err(format!("`{text}` names no releases; write \"22\", \"19-22\", \"17+\" or \"all\"")),
        }
    }
}

impl fmt::Display for Releases {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
