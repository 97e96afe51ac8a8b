//! Expands response files, within limits.

use std::ops::Range;
use std::path::Path;

use options::response;

const MAX_DEPTH: usize = 16;
const MAX_FILES: usize = 10_000;
const MAX_ARGUMENTS: usize = 200_000;

pub struct Expanded {
    pub args: Vec<String>,
    /// For each argument as written, the range of `args` that it became.
    pub ranges: Vec<Range<usize>>,
}

struct Expansion<'a> {
    directory: &'a Path,
    is_cl: bool,
    file_count: usize,
    args: Vec<String>,
}

pub fn expand_response_files(args: &[String], directory: &Path) -> Result<Expanded, String> {
    let mut expansion = Expansion { directory, is_cl: crate::is_cl(args), file_count: 0, args: Vec::new() };
    let mut ranges = Vec::with_capacity(args.len());
    for arg in args {
        let start = expansion.args.len();
        expansion.add_argument(arg, 0)?;
        ranges.push(start..expansion.args.len());
    }
    Ok(Expanded { args: expansion.args, ranges })
}

impl Expansion<'_> {
    fn add_argument(&mut self, arg: &str, depth: usize) -> Result<(), String> {
        let limit_error =
            || format!("response files nest past {MAX_DEPTH} levels, {MAX_FILES} files or {MAX_ARGUMENTS} arguments");
        // On Apple's platforms these are paths, not response files.
        let is_path =
            |name: &str| ["rpath", "loader_path", "executable_path"].iter().any(|start| name.starts_with(start));
        let is_for_linker = self.args.last().is_some_and(|previous| previous == "-Xlinker");
        let is_response_file = |name: &&str| !(is_path(name) || is_for_linker) || self.directory.join(name).is_file();
        let Some(name) = arg.strip_prefix('@').filter(is_response_file) else {
            self.args.push(arg.to_owned());
            return if depth > 0 && self.args.len() > MAX_ARGUMENTS { Err(limit_error()) } else { Ok(()) };
        };
        self.file_count += 1;
        if depth == MAX_DEPTH || self.file_count > MAX_FILES {
            return Err(limit_error());
        }
        let path = self.directory.join(name);
        // CMake names a module map that only the build writes, and that holds no more than the paths of modules.
        if name.ends_with(".modmap") && !path.exists() {
            return Ok(());
        } else if !path.is_file() {
            return Err(format!("response file `{name}` not found"));
        }
        let text = fs::read_text(&path).map_err(|error| format!("a response file is unreadable: {error}"))?;
        // Counted before splitting, which would allocate each argument. Quoted spaces make this an overestimate.
        if text.split_ascii_whitespace().nth(4 * MAX_ARGUMENTS).is_some() {
            return Err(limit_error());
        }
        let inner = if self.is_cl { response::split_windows(&text).concat() } else { response::split_gnu(&text) };
        inner.iter().try_for_each(|arg| self.add_argument(arg, depth + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_multiply_without_adding_an_argument_are_refused() {
        let directory = tempfile::tempdir().unwrap();
        for level in 0..=10 {
            let text = format!("@{} ", level + 1).repeat(if level < 10 { 50 } else { 0 });
            std::fs::write(directory.path().join(level.to_string()), text).unwrap();
        }
        assert_eq!(expand_response_files(&["@9".into(), "-c".into()], directory.path()).unwrap().args, ["-c"]);
        assert!(expand_response_files(&["@0".into()], directory.path()).err().unwrap().contains("10000 files"));
    }

    #[test]
    fn the_argument_limit_holds_within_one_file() {
        let directory = tempfile::tempdir().unwrap();
        for (count, is_accepted) in [(MAX_ARGUMENTS, true), (MAX_ARGUMENTS + 1, false), (5 * MAX_ARGUMENTS, false)] {
            std::fs::write(directory.path().join("a"), "x ".repeat(count)).unwrap();
            assert_eq!(expand_response_files(&["@a".into()], directory.path()).is_ok(), is_accepted);
        }
    }
}
