//! Finds lines that look like directives, but are ignored or can never fail.

const SUFFIXES: [&str; 8] = ["NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY", "HAS", "LACKS"];

/// Checks a line that has no directive of lit's. `is_mentioned` tells whether a word occurs in the test's commands.
pub fn lint_line(line: &str, is_mentioned: impl Fn(&str) -> bool) -> Option<String> {
    let (leader, text) = line.split_at(line.bytes().position(|byte| byte.is_ascii_alphanumeric())?);
    let length = text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'-' && byte != b'_')?;
    let (word, rest) = text.split_at(length);
    lint_keyword(word, rest).or_else(|| lint_check(leader, word, rest.strip_prefix(':')?, is_mentioned))
}

/// Whether `line` is probably a RUN line that lacks its colon.
pub fn is_run_without_colon(line: &str) -> bool {
    line.trim_start_matches(|c: char| !c.is_ascii_alphanumeric()).strip_prefix("RUN").is_some_and(is_command_text)
}

fn is_command_text(rest: &str) -> bool {
    rest.starts_with([' ', '\t', ';', '\u{a0}']) && !rest.trim_start().starts_with("line")
}

/// A keyword without its colon, or a misspelled one.
fn lint_keyword(word: &str, rest: &str) -> Option<String> {
    if word == "RUN" && is_command_text(rest) {
        return Some("`RUN` has no colon right after it, so the line never runs; write `RUN:`".into());
    } else if word.len() <= 4 || !word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
        return None;
    }
    let is_intended = |keyword: &&str| match rest.as_bytes()[0] {
        b':' => word.len().abs_diff(keyword.len()) <= 1 && strsim::osa_distance(word, keyword) == 1,
        _ => word == *keyword && rest.starts_with(' '),
    };
    let intended = ["REQUIRES", "UNSUPPORTED", "XFAIL"].into_iter().find(is_intended)?;
    Some(format!("`{word}` is not read as a directive here; did you mean `{intended}:`?"))
}

/// `word` and a colon are followed by `pattern`.
fn lint_check(leader: &str, word: &str, pattern: &str, is_mentioned: impl Fn(&str) -> bool) -> Option<String> {
    let is_suffix = |suffix: &str| SUFFIXES.iter().any(|known| known.eq_ignore_ascii_case(suffix));
    let (prefix, suffix) = word.rsplit_once(['-', '_']).filter(|(_, suffix)| is_suffix(suffix)).unwrap_or((word, ""));
    if suffix == "NOT" && pattern.contains('\u{a0}') {
        return Some(format!(
            "`{word}:` has a no-break space in its pattern, so it excludes nothing; use a plain space"
        ));
    } else if suffix == "NOT" && leader.contains("/*") && pattern.trim_end().ends_with("*/") {
        return Some(format!(
            "`{word}:` has the closing `*/` in its pattern, so it excludes nothing; move it to the next line"
        ));
    } else if prefix == "CHECK" || !(4..=5).contains(&prefix.len()) || !prefix.starts_with(['C', 'c', 'H']) {
        return None;
    }
    // `Check: ...` is prose, and `check:` can be a label.
    let is_directive_like = !suffix.is_empty() || prefix.bytes().filter(u8::is_ascii_uppercase).count() >= 2;
    let is_misspelled = is_directive_like
        && prefix.bytes().all(|byte| byte.is_ascii_alphabetic())
        && strsim::osa_distance(&prefix.to_ascii_uppercase(), "CHECK") <= 1
        && !is_mentioned(prefix)
        && !is_mentioned(word);
    let intended = format!("CHECK{}", word[prefix.len()..].to_ascii_uppercase());
    is_misspelled.then(|| format!("`{word}:` is not a directive, so it checks nothing; did you mean `{intended}:`?"))
}

/// Whether `word` occurs in a RUN or DEFINE line of `text`, where it may be passed as a prefix.
pub fn is_mentioned_in_commands(text: &str, word: &str) -> bool {
    let commands = text.lines().filter(|line| line.contains("RUN:") || line.contains("DEFINE:"));
    commands
        .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_'))
        .any(|other| other == word)
}
