//! Parses the directives of `check-jobs`, and rejects those that could never fail.

use crate::script::is_mentioned_in_commands;

const COMMENT_OPENERS: [&str; 4] = ["//", "/*", "#", ";"];

#[derive(Clone, Copy)]
pub enum Kind {
    /// Selects the jobs that have all the patterns: at least one, or exactly this many.
    Select(Option<usize>),
    Has,
    Lacks,
}

pub struct DirectiveParser<'a> {
    pub check_text: &'a str,
    pub prefix: &'a str,
    /// Each `[[NAME]]` and its value.
    pub definitions: &'a [(String, String)],
}

impl DirectiveParser<'_> {
    /// Returns the kind and the argument patterns, or `None` if `line` has no directive with this prefix.
    pub fn parse_line(&self, line: &str) -> Result<Option<(Kind, Vec<String>)>, String> {
        let text = self.find_after_code(line).unwrap_or(line.trim_start_matches(|c: char| !c.is_ascii_alphanumeric()));
        let (name, rest) = text.split_at(text.find(|c| !is_name_character(c)).unwrap_or(text.len()));
        let Some(kind) = self.parse_name(name, rest)? else { return Ok(None) };
        let mut patterns = rest.strip_prefix(':').ok_or("a colon must follow the directive")?.trim_end();
        for (opener, closer) in [("/*", "*/"), ("<!--", "-->")] {
            if line[..line.len() - text.len()].contains(opener) || patterns.ends_with(&format!(" {closer}")) {
                patterns = patterns.strip_suffix(closer).unwrap_or(patterns);
            }
        }
        let patterns = shlex::split(&normalize_patterns(patterns)?).filter(|patterns| !patterns.is_empty());
        let patterns = patterns.ok_or("expected some arguments, with balanced quotes")?;
        Ok(Some((kind, patterns.into_iter().map(|pattern| self.substitute(pattern)).collect::<Result<_, _>>()?)))
    }

    /// Finds a directive in a comment that follows code.
    fn find_after_code<'l>(&self, line: &'l str) -> Option<&'l str> {
        let (code, _) = line.split_once(self.prefix)?;
        let is_in_comment = COMMENT_OPENERS.iter().any(|opener| code.trim_end().ends_with(opener));
        let text = &line[code.len()..];
        (is_in_comment && !code.contains(':') && text.trim_start_matches(is_name_character).starts_with(':'))
            .then_some(text)
    }

    fn parse_name(&self, name: &str, rest: &str) -> Result<Option<Kind>, String> {
        let suffix = name.strip_prefix(self.prefix);
        let count = suffix.and_then(|suffix| suffix.strip_prefix("-COUNT-")?.parse().ok());
        // A sentence can start with a prefix such as `CUDA`.
        let is_prose = self.prefix != "JOB" && !rest.trim_start().starts_with([':', '-', '*']);
        Ok(Some(match suffix {
            Some("") if is_prose => return Ok(None),
            Some("") => Kind::Select(None),
            Some("-NONE") => Kind::Select(Some(0)),
            Some("-HAS") => Kind::Has,
            Some("-LACKS") => Kind::Lacks,
            _ if count.is_some() => Kind::Select(count),
            _ if self.is_misspelled(name, rest) => {
                let prefix = self.prefix;
                return Err(format!(
                    "not a directive; write {prefix}, or {prefix} with -HAS, -LACKS, -NONE or -COUNT-N"
                ));
            }
            _ => return Ok(None),
        }))
    }

    /// Whether `name` resembles a directive, and belongs to no prefix that a RUN line mentions.
    fn is_misspelled(&self, name: &str, rest: &str) -> bool {
        let normalized = name.to_ascii_uppercase().replace('_', "-");
        let stem = ["-HAS", "-LACKS", "-NONE"].iter().find_map(|suffix| normalized.strip_suffix(suffix));
        let expected = self.prefix.to_ascii_uppercase().replace('_', "-");
        let is_similar = match stem {
            Some(stem) => {
                stem == expected || (strsim::osa_distance(stem, &expected) == 1 && self.check_text.contains("RUN:"))
            }
            None => normalized == expected && name.bytes().filter(u8::is_ascii_uppercase).count() >= 2,
        };
        let has_unknown_suffix = name.strip_prefix(self.prefix).is_some_and(|suffix| suffix.starts_with('-'));
        let ends = || name.match_indices('-').map(|(offset, _)| offset).chain([name.len()]);
        let is_other_prefix = |prefix: &str| prefix != self.prefix && is_mentioned_in_commands(self.check_text, prefix);
        (has_unknown_suffix || (is_similar && rest.starts_with(':')))
            && !ends().any(|end| is_other_prefix(&name[..end]))
    }

    fn substitute(&self, pattern: String) -> Result<String, String> {
        let find_enclosed =
            |text: &str, open, close| Some(text.split_once::<&str>(open)?.1.split_once::<&str>(close)?.0.to_owned());
        let literal_part = self.definitions.iter().fold(pattern.clone(), |text, (name, _)| text.replace(name, ""));
        if let Some(name) = find_enclosed(&literal_part, "[[", "]]") {
            Err(format!("`[[{name}]]` is not defined; pass -D{name}=VALUE"))
        } else if let Some(regex) = find_enclosed(&literal_part, "{{", "}}") {
            Err(format!("`{{{{{regex}}}}}` is FileCheck's syntax; check-jobs has only `*`, which matches any text"))
        } else {
            Ok(self.definitions.iter().fold(pattern, |text, (name, value)| text.replace(name, value)))
        }
    }
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// Prepares `text` for `shlex`: outside quotes, any Unicode space separates patterns and a comment ends them.
fn normalize_patterns(text: &str) -> Result<String, String> {
    let (mut normalized, mut open_quote) = (String::from(" "), None);
    for (offset, c) in text.char_indices() {
        let starts_pattern = open_quote.is_none() && normalized.ends_with(' ');
        match c {
            _ if starts_pattern
                && ["//", "/* ", "; ", ";;"].iter().any(|opener| text[offset..].starts_with(opener)) =>
            {
                break;
            }
            '\\' => normalized.push_str(if open_quote == Some('\'') { r"\" } else { r"\\" }),
            '"' | '\'' if open_quote.is_none_or(|quote| quote == c) => {
                open_quote = open_quote.xor(Some(c));
                normalized.push(c);
            }
            _ if open_quote.is_some() => normalized.push(c),
            _ if c.is_whitespace() => normalized.push(' '),
            '\u{200b}'..='\u{201f}' | '\u{2212}' | '\u{feff}' => {
                return Err(format!(
                    "U+{:04X} is not an ASCII dash or quote; put it in quotes if it is meant",
                    u32::from(c)
                ));
            }
            _ => normalized.push(c),
        }
    }
    Ok(normalized)
}
