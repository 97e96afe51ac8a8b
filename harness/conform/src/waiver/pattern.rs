//! The patterns of waivers, in which only `*` is special.

/// The literal texts between the stars.
#[derive(Debug)]
pub struct Pattern(Vec<String>);

impl Pattern {
    /// Backticks are dropped, so that a sentence can be pasted from a report or typed without them.
    pub fn new(text: &str) -> Self {
        Self(text.trim().replace('`', "").split('*').map(String::from).collect())
    }

    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str).filter(|literal| !literal.is_empty())
    }

    pub fn is_match(&self, text: &str) -> bool {
        let [first, middle @ .., last] = self.0.as_slice() else { return self.0[0] == text };
        let inside = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        inside
            .and_then(|inside| middle.iter().try_fold(inside, |rest, literal| Some(rest.split_once(literal)?.1)))
            .is_some()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_star_matches_any_text(pattern in "[ab*]{0,6}", text in "[ab\n]{0,6}") {
            let regex = regex::Regex::new(&format!("(?s)^{}$", pattern.replace('*', ".*"))).unwrap();
            prop_assert_eq!(super::Pattern::new(&pattern).is_match(&text), regex.is_match(&text));
        }
    }
}
