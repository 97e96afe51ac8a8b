//! Finds the option that a mistyped argument was meant to be.

use crate::{Opt, OptionScope};

/// Shorter names are one edit away from too many arguments.
const SHORTEST_NAME: usize = 4;

/// The first option in the table that is at most one edit from `argument`, with the argument's value kept.
pub fn nearest_option(argument: &str, scope: impl Into<OptionScope>) -> Option<String> {
    within(argument, scope.into(), 1)
}

/// `argument`, if it spells an option of `scope` exactly.
pub fn exact_option(argument: &str, scope: impl Into<OptionScope>) -> Option<String> {
    within(argument, scope.into(), 0)
}

fn within(argument: &str, scope: OptionScope, limit: usize) -> Option<String> {
    let mut best: Option<(usize, String)> = None;
    for opt in Opt::all().filter(|opt| opt.is_visible(scope) && opt.name_bytes().len() >= SHORTEST_NAME) {
        let delimiter = opt.name_bytes().last().filter(|last| matches!(last, b'=' | b':'));
        let split = delimiter.and_then(|&delimiter| argument.find(char::from(delimiter)));
        let (as_written, value) = split.map_or((argument, ""), |at| argument.split_at(at + 1));
        for prefix in opt.prefixes() {
            if (prefix.len() + opt.name_bytes().len()).abs_diff(as_written.len()) > limit {
                continue;
            }
            let candidate = [prefix, opt.name()].concat();
            let edits = strsim::generic_levenshtein(&candidate.as_bytes().to_vec(), &as_written.as_bytes().to_vec());
            let distance = edits + usize::from(delimiter.is_some() && value.is_empty());
            if distance <= limit && best.as_ref().is_none_or(|(least, _)| distance < *least) {
                best = Some((distance, candidate + value));
            }
        }
    }
    best.map(|(_, spelling)| spelling)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Visibility;

    #[test]
    fn suggests_within_edit_distance_one() {
        assert_eq!(nearest_option("-stdlibs=libc++", Visibility::Clang).as_deref(), Some("-stdlib=libc++"));
        assert_eq!(nearest_option("-fno-rttiii", Visibility::Clang), None);
    }
}
