//! Spots check lines that FileCheck accepts although they check nothing, or not what was meant.

use memchr::memmem;

use crate::scan::is_word_byte;
use crate::source::Source;

const SUFFIXES: [&str; 7] = ["NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY", "COUNT"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lint {
    /// In the check file; absent for a pattern on the command line.
    pub line: Option<usize>,
    pub message: String,
}

impl std::fmt::Display for Lint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => write!(f, "--implicit-check-not: {}", self.message),
        }
    }
}

/// Looks at a prefix, at `at`, that starts no directive.
pub fn lint_near_directive(source: &Source, at: usize, prefix: &str) -> Option<String> {
    let mut rest = source.cursor(at + prefix.len()..source.text.len());
    let tail = rest.take_while(is_word_byte).text();
    let suffix = if tail.is_empty() { "" } else { tail.strip_prefix('-')? };
    let word = format!("{prefix}{tail}");
    let counted = suffix.strip_prefix("COUNT-").is_some_and(|count| count.parse::<u32>().is_ok());
    let message = if suffix.is_empty() || counted || SUFFIXES[..6].contains(&suffix) {
        // A sentence can start with a prefix such as `A` or `X86`; only `CHECK` is surely a directive.
        let is_intended = !suffix.is_empty() || prefix.contains("CHECK") || rest.clone().skip_blanks().starts_with(":");
        is_intended.then(|| format!("`{word}` has no colon right after it, so it checks nothing; write `{word}:`"))?
    } else {
        let upper = suffix.to_ascii_uppercase();
        let intended =
            SUFFIXES.iter().find(|known| rest.starts_with(":") && strsim::osa_distance(&upper, known) <= 1)?;
        let count = if *intended == "COUNT" { "-N" } else { "" };
        format!("`{word}:` is not a directive, so it checks nothing; did you mean `{prefix}-{intended}{count}:`?")
    };
    let starts_line = !source.text[..at].iter().rev().take_while(|byte| **byte != b'\n').any(u8::is_ascii_alphanumeric);
    (starts_line && (suffix.is_empty() || !is_named_as_prefix(source, &word))).then_some(message)
}

/// Whether some RUN line may pass `word` as a prefix of its own.
fn is_named_as_prefix(source: &Source, word: &str) -> bool {
    memmem::find_iter(&source.text, b"RUN:").any(|at| {
        let command = &source.text[at..source.find_line_around(at).end];
        command.split(|byte| !is_word_byte(*byte)).any(|candidate| candidate == word.as_bytes())
    })
}

/// Looks for an escape that means a class in Perl, and a plain letter in POSIX.
pub fn lint_perl_escape(regex: &[u8]) -> Option<String> {
    let mut bytes = regex.iter();
    while bytes.any(|byte| *byte == b'\\') {
        let letter = char::from(*bytes.next()?);
        let intended = match letter {
            'd' => "[0-9]",
            'D' => "[^0-9]",
            'w' => "[[:alnum:]_]",
            'W' => "[^[:alnum:]_]",
            's' => "[[:space:]]",
            'S' => "[^[:space:]]",
            'b' => "[[:<:]]` or `[[:>:]]",
            _ => continue,
        };
        return Some(format!("`\\{letter}` matches only the letter {letter} here; write `{intended}`"));
    }
    None
}
