//! Decides whether a test could observe that two warm starts share an address layout.
//!
//! It can only by bringing the outputs of two runs together, as `diff`, `cmp`, `cat a b` or any script can.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::parse::{Operation, Sequence, SimpleCommand, Word};
use super::{Shell, escape, unescape};
use crate::script::Line;

/// Commands whose result does not depend on the contents of two files.
const NON_COMPARING_COMMANDS: &[&str] = &[
    ":",
    "cd",
    "check-jobs",
    "chmod",
    "count",
    "cp",
    "echo",
    "export",
    "false",
    "ln",
    "ls",
    "mkdir",
    "mv",
    "popd",
    "printf",
    "pushd",
    "rm",
    "split-file",
    "test",
    "touch",
    "true",
    "umask",
];
/// Commands that compare nothing unless they are given two inputs.
const FILTERS: &[&str] = &["cat", "cut", "grep", "head", "od", "sed", "sort", "tail", "tr", "wc"];

/// The definition of a FileCheck variable.
static VARIABLE_DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[\[[^\]\n:]+:").expect("the pattern is a constant"));

impl Shell<'_> {
    pub fn can_compare_outputs(&self, commands: &[(Line, Sequence)], test_path: &Path, test_text: &str) -> bool {
        let source_directory = escape(test_path.parent().unwrap_or(test_path));
        let is_source = |text: &str| text.starts_with(&source_directory) && !text.contains("/Output/");
        let mut is_llvm_program = HashMap::new();
        // The file names that earlier commands mentioned, and so may have written.
        let mut known_files = HashSet::new();
        let mut has_variables = None;
        for (line, sequence) in commands {
            for (_, pipeline) in &sequence.pipelines {
                let ends_in_filecheck = pipeline.last().is_some_and(|simple| get_program_name(simple) == "FileCheck");
                for (index, simple) in pipeline.iter().enumerate() {
                    let Some((program, arguments)) = simple.split_prefixes().1.split_first() else { continue };
                    let operands = || arguments.iter().chain(simple.redirects.iter().map(|redirect| &redirect.target));
                    let files: Vec<_> = operands().filter_map(get_file_name).filter(|name| !is_source(name)).collect();
                    let input_count = usize::from(index > 0)
                        + files.iter().filter(|name| known_files.contains(**name)).count()
                        + 2 * arguments.iter().filter(|word| word.is_glob).count();
                    let can_compare = match get_program_name(simple) {
                        "echo" if arguments.iter().all(|word| !word.text.contains("%{readfile:")) => false,
                        _ if line.text.contains("%{readfile:")
                            || simple.redirects.iter().any(|redirect| is_append(redirect.operation)) =>
                        {
                            true
                        }
                        "FileCheck" => !arguments.iter().any(|word| is_source(&word.text)),
                        name if NON_COMPARING_COMMANDS.contains(&name) => false,
                        name if FILTERS.contains(&name) => input_count > 1,
                        name if name.contains("diff") => true,
                        _ => {
                            let is_forkable = || {
                                let path = self.find_program(&unescape(&program.text));
                                path.is_some_and(|path| self.launcher.can_start_warm(&path))
                            };
                            // An LLVM tool that prints two files lets a FileCheck variable compare them. `-###` reads none.
                            !*is_llvm_program.entry(&program.text).or_insert_with(is_forkable)
                                || (input_count > 1
                                    && !arguments.iter().any(|word| word.text == "-###")
                                    && ends_in_filecheck
                                    && *has_variables.get_or_insert_with(|| VARIABLE_DEFINITION.is_match(test_text)))
                        }
                    };
                    if can_compare {
                        return true;
                    }
                    known_files.extend(files);
                }
            }
        }
        false
    }
}

fn is_append(operation: Operation) -> bool {
    matches!(operation, Operation::Write { append: true, .. })
}

fn get_program_name(simple: &SimpleCommand) -> &str {
    simple.split_prefixes().1.first().and_then(|program| program.text.rsplit('/').next()).unwrap_or_default()
}

/// The part of an argument that could name a file: all of an operand, or the value of a flag such as `-out:FILE`.
fn get_file_name(word: &Word) -> Option<&str> {
    let name = word.text.rsplit(['=', ':']).next()?;
    (!name.starts_with('-')
        && name != "/dev/null"
        && name.parse::<u8>().is_err()
        && (name.len() == word.text.len() || name.contains(['/', '.'])))
    .then_some(name)
}
