//! Numbers a plan's temporary files by first use.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

pub const TEMPORARY_DIRECTORY: &str = "<tmp>/";
/// A temporary after masking, such as `<tmp>/k-sm_80-2.s`.
pub static MASKED_TEMPORARY: LazyLock<Regex> = crate::pattern!(r"<tmp>/[^/]*?-\d+(?:\.[A-Za-z_][\w.]*|/[^,]*|$)");

static RANDOM_PART: LazyLock<Regex> = crate::pattern!(r"-[0-9a-f]{6}(-|$)");

#[derive(Default)]
pub struct Temporaries(Vec<String>);

/// `/tmp` is among the directories because a wrapper may not pass `TMPDIR` on.
pub fn create_pattern<'a>(directories: impl Iterator<Item = &'a Path>) -> Regex {
    let directories: String = directories.map(|directory| regex::escape(&directory.to_string_lossy()) + "|").collect();
    Regex::new(&format!(r"(?:{directories}/tmp)/([^/]*?)-[0-9a-f]{{6}}(\.|/|$)")).expect("the directories are escaped")
}

/// The random parts in the names of intermediate files outside the temporary directory, where
/// `CLANG_CRASH_DIAGNOSTICS_DIR` puts them.
pub fn find_random_parts(plan: &plan::Plan, temp_file_pattern: &Regex, args: &[String]) -> Vec<String> {
    static SUFFIX: LazyLock<Regex> = crate::pattern!(r"(-[0-9a-f]{6})[./]");
    let intermediate_jobs = plan.jobs.iter().rev().skip(1);
    let outputs = intermediate_jobs.filter_map(crate::get_output).filter(|output| !temp_file_pattern.is_match(output));
    let parts = outputs.filter_map(|output| Some(SUFFIX.captures_iter(output).last()?[1].to_owned()));
    parts.filter(|part| !args.iter().any(|arg| arg.contains(part))).collect()
}

impl Temporaries {
    /// A path that the user wrote is not a temporary file, whatever it looks like.
    pub fn mask(&mut self, pattern: &Regex, text: &str, args: &[String]) -> Option<String> {
        let number = |found: &Captures| {
            let (whole, [stem, after]) = found.extract();
            let is_a_directory_of_tmp = after == "/" && whole.matches('/').count() == 3;
            if is_a_directory_of_tmp || args.iter().any(|arg| arg.contains(whole)) {
                return whole.to_owned();
            }
            let name = whole.trim_end_matches(['.', '/']);
            let index = self.0.iter().position(|known| known == name).unwrap_or_else(|| {
                self.0.push(name.to_owned());
                self.0.len() - 1
            });
            // A temporary that is named after another holds the other's random part too.
            let stem = RANDOM_PART.replace_all(stem, |part: &Captures| {
                let is_as_written = args.iter().any(|arg| arg.contains(part[0].trim_end_matches('-')));
                part[usize::from(!is_as_written)].to_owned()
            });
            format!("{TEMPORARY_DIRECTORY}{stem}-{}{after}", index + 1)
        };
        pattern.is_match(text).then(|| pattern.replace_all(text, number).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_random_part_is_masked_wherever_the_user_did_not_write_it() {
        let check = |as_written: &str, printed: &str, expected: &str| {
            let masked = Temporaries::default().mask(&create_pattern([].into_iter()), printed, &[as_written.into()]);
            assert_eq!(masked.as_deref(), Some(expected));
        };
        check("a.o", "/tmp/a-8eb860-12ab34.o", "<tmp>/a-1.o");
        check("a.o", "/tmp/a-8eb860-link-12ab34.bc", "<tmp>/a-link-1.bc");
        check("a-8eb860.c", "/tmp/a-8eb860-12ab34.o", "<tmp>/a-8eb860-1.o");
    }
}
