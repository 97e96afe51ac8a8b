//! Finds the constructs for which the native shell is not known to behave as the installed lit does.

use std::sync::LazyLock;

use regex::Regex;

use super::parse::{Operation, Sequence, SimpleCommand, Streams};
use crate::python::Installation;
use crate::script::Line;
use crate::transcript::Transcript;

pub const BARE_ENV_LINT: &str = "in lit, a bare `env` drops the rest of its pipeline; write `printenv`";

/// Substitutions that depend on lit's release, escapes that do, control characters, and bytes that were not UTF-8.
static UNSUPPORTED_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%[/:]?T|%\{(/?T:|s:stem|readfile:)|\\\$|[\x00-\x08\x0a-\x1f\x{fffd}]")
        .expect("the pattern is a constant")
});

/// Fails with the first line that lit must execute itself.
pub fn check_compatibility(
    commands: &[(Line, Sequence)],
    lit: &Installation,
    transcript: &mut Transcript,
) -> Result<(), Line> {
    for (line, sequence) in commands {
        let mut is_compatible = !sequence.has_nonportable_syntax && !UNSUPPORTED_TEXT.is_match(&line.text);
        for (_, pipeline) in &sequence.pipelines {
            if pipeline.iter().rev().skip(1).any(|simple| simple.split_prefixes().1.is_empty()) {
                transcript.lints.push(line.with_text(BARE_ENV_LINT).to_string());
            }
            is_compatible &= pipeline.iter().all(|simple| is_command_compatible(simple, pipeline.len() > 1, lit));
        }
        if !is_compatible {
            return Err(line.clone());
        }
    }
    Ok(())
}

fn is_command_compatible(simple: &SimpleCommand, is_in_pipeline: bool, lit: &Installation) -> bool {
    let (prefixes, words) = simple.split_prefixes();
    let Some((program, arguments)) = words.split_first() else { return false };
    let count_prefixes = |names: &[&str]| prefixes.iter().filter(|word| names.contains(&&*word.text)).count();
    // lit resolves a relative path against `PATH`, unless it starts with a dot.
    let is_relative_path = program.text.contains('/') && !program.text.starts_with(['/', '.']);
    let is_written_twice = |stream| {
        let writes = |operation| matches!(operation, Operation::Write { streams, .. } if streams == stream || streams == Streams::Both);
        simple.redirects.iter().filter(|redirect| writes(redirect.operation)).count() > 1
    };
    if program.is_glob
        || program.text.is_empty()
        || prefixes.iter().any(|word| word.is_glob || (word.text.ends_with("/not") && count_prefixes(&["env"]) > 0))
        || is_relative_path
        || count_prefixes(&["not", "!"]) > 2
        || (count_prefixes(&["!"]) > 0 && prefixes.len() > 1)
        || is_written_twice(Streams::Stdout)
        || is_written_twice(Streams::Stderr)
    {
        return false;
    }
    let is_alone = !is_in_pipeline && (prefixes.is_empty() || (prefixes.len() == 1 && count_prefixes(&["not"]) == 1));
    let is_unadorned = is_alone && prefixes.is_empty() && simple.redirects.is_empty();
    let has_glob = arguments.iter().any(|word| word.is_glob);
    let are_flags_within = |letters: &str| {
        let (flags, operands): (Vec<_>, Vec<_>) = arguments.iter().partition(|word| word.text.starts_with('-'));
        !operands.is_empty()
            && operands.iter().all(|word| !word.text.is_empty())
            && flags.iter().all(|flag| flag.text.len() > 1 && flag.text[1..].chars().all(|c| letters.contains(c)))
    };
    match &*program.text {
        "cd" | "pushd" => is_unadorned && arguments.len() == 1 && !has_glob,
        "export" => is_unadorned && arguments.len() == 1 && !has_glob && arguments[0].text.contains('='),
        "popd" => is_unadorned && arguments.is_empty(),
        ":" => is_unadorned,
        // Older releases fail if the directory exists.
        "mkdir" if !lit.is_known_release && !arguments.iter().any(|word| word.text == "-p") => false,
        "mkdir" => is_alone && simple.redirects.is_empty() && are_flags_within("p"),
        "rm" => is_alone && simple.redirects.is_empty() && are_flags_within("frR"),
        // In a pipeline, lit runs the `echo` program.
        "echo" if is_in_pipeline => true,
        "echo" => {
            let writes_stdout = |operation| matches!(operation, Operation::Write { streams: Streams::Stdout, .. });
            is_alone
                && !has_glob
                && simple.redirects.iter().all(|redirect| writes_stdout(redirect.operation))
                && crate::tools::is_portable_echo(&Vec::from_iter(
                    arguments.iter().map(|word| super::unescape(&word.text)),
                ))
        }
        "@echo" | "ulimit" | "umask" => false,
        _ => true,
    }
}
