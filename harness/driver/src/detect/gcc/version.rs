//! The version in the name of a GCC installation's directory.

use std::cmp::Reverse;

use options::number;

#[derive(Clone, Debug, Default)]
pub struct GccVersion {
    pub text: String,
    major: u32,
    minor: Option<u32>,
    patch: Option<u32>,
    suffix: String,
}

impl GccVersion {
    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<&str> = text.splitn(3, '.').collect();
        let parts = parts.strip_suffix(&[""]).unwrap_or(&parts);
        let (last, leading) = parts.split_last()?;
        let mut numbers = leading.iter().map(|part| number::decimal(part)).collect::<Option<Vec<u32>>>()?;
        let (digits, suffix) =
            last.split_at(last.find(|character: char| !character.is_ascii_digit()).unwrap_or(last.len()));
        let last = number::decimal::<u32>(digits);
        // The third part may be anything, as in `4.4.x`.
        if last.is_none() && numbers.len() < 2 {
            return None;
        }
        numbers.extend(last);
        let suffix = if last.is_some() { suffix.to_owned() } else { String::new() };
        Some(Self {
            text: text.to_owned(),
            major: numbers[0],
            minor: numbers.get(1).copied(),
            patch: numbers.get(2).copied(),
            suffix,
        })
    }

    /// A name that is no version still names directories.
    pub fn with_text(self, text: &str) -> Self {
        Self { text: text.to_owned(), ..self }
    }

    /// A missing part sorts above any number, and no suffix above any suffix.
    pub fn rank(&self) -> impl Ord + '_ {
        (
            self.major,
            self.minor.unwrap_or(u32::MAX),
            self.patch.unwrap_or(u32::MAX),
            Reverse(!self.suffix.is_empty()),
            &self.suffix,
        )
    }

    pub fn is_too_old(&self) -> bool {
        self.is_before((4, 1, 1))
    }

    pub fn is_before(&self, release: (u32, u32, u32)) -> bool {
        (self.major, self.minor.unwrap_or(u32::MAX), self.patch.unwrap_or(u32::MAX)) < release
    }

    /// The whole text, `major.minor` and `major`, as directories of headers may be named.
    pub fn spellings(&self) -> [String; 3] {
        let minor = self.minor.map(|minor| minor.to_string()).unwrap_or_default();
        [self.text.clone(), format!("{}.{minor}", self.major), self.major.to_string()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_sort_as_clang_sorts_them() {
        let ascending = ["4.4.2-rc4", "4.4.2", "4.4.x", "4.5", "9.1.0", "9", "10-posix", "10-win32", "10"];
        let parsed = ascending.map(|text| GccVersion::parse(text).unwrap());
        assert!(parsed.windows(2).all(|pair| pair[0].rank() < pair[1].rank()));
        assert!(GccVersion::parse("x.1").is_none() && GccVersion::parse("4.x").is_none());
    }
}
