//! Programs that run the rest of their command line, such as `ccache` and `xcrun`.

use crate::program::normalize_name;
use crate::shell::Word;

/// Each launcher, its options that take a separate value, and how many operands precede the command.
const LAUNCHERS: &[(&str, &[&str], usize)] = &[
    ("buildcache", &[], 0),
    ("ccache", &[], 0),
    ("command", &[], 0),
    ("distcc", &[], 0),
    ("exec", &[], 0),
    ("gomacc", &[], 0),
    ("icecc", &[], 0),
    ("ionice", &["-c", "-n"], 0),
    ("nice", &["-n"], 0),
    ("nohup", &[], 0),
    ("rewrapper", &[], 0),
    ("sccache", &[], 0),
    ("stdbuf", &["-i", "-o", "-e"], 0),
    ("taskset", &[], 1),
    ("time", &["-f", "-o"], 0),
    ("timeout", &["-s", "-k"], 1),
    ("xcrun", &["-sdk", "--sdk", "-toolchain", "--toolchain"], 0),
];

/// The command that a launcher runs; `None` if `words` does not start with one.
pub fn strip_launcher(words: &[Word]) -> Option<&[Word]> {
    let name = normalize_name(&words.first()?.text);
    let (_, options_with_values, operand_count) = LAUNCHERS.iter().find(|(launcher, ..)| *launcher == name)?;
    let mut rest = &words[1..];
    while let Some(word) = rest.first().map(|word| word.text.as_str()) {
        let is_ccache_setting = name == "ccache" && word.contains('=') && !word.starts_with(['-', '/']);
        if (implies_cc(&name) || !word.starts_with('-')) && !is_ccache_setting {
            break;
        }
        rest = rest.get(1 + usize::from(options_with_values.contains(&word))..).unwrap_or_default();
    }
    Some(rest.get(*operand_count..).unwrap_or_default())
}

/// `distcc -c x.c` means `distcc cc -c x.c`.
pub fn implies_cc(launcher_name: &str) -> bool {
    ["distcc", "icecc"].contains(&launcher_name)
}

/// Whether the program may answer for a compiler without starting it.
pub fn is_compiler_cache(program: &str) -> bool {
    ["ccache", "sccache", "buildcache", "distcc", "icecc", "gomacc", "rewrapper"].contains(&&*normalize_name(program))
}
