//! The syntaxes of response files and configuration files.

pub use fs::decode;

/// Splits as GCC does: quotes group, and a backslash takes the next character as it is.
pub fn split_gnu(text: &str) -> Vec<String> {
    let (mut arguments, mut argument) = (Vec::new(), String::new());
    let mut quote = None;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', _) => argument.push(characters.next().unwrap_or('\\')),
            ('"' | '\'', None) => quote = Some(character),
            (_, Some(open)) if character == open => quote = None,
            (_, None) if is_space(character) => {
                arguments.extend((!argument.is_empty()).then(|| std::mem::take(&mut argument)))
            }
            _ => argument.push(character),
        }
    }
    arguments.extend((!argument.is_empty()).then_some(argument));
    arguments
}

/// Splits as Windows programs do: backslashes are special only before a quote. Each line is a list of its own.
pub fn split_windows(text: &str) -> Vec<Vec<String>> {
    let (mut lines, mut arguments) = (Vec::new(), Vec::new());
    let mut argument: Option<String> = None;
    let mut quoted = false;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if !quoted && (is_space(character) || character == '\0') {
            arguments.extend(argument.take());
            if character == '\n' {
                lines.push(std::mem::take(&mut arguments));
            }
            continue;
        }
        let argument = argument.get_or_insert_default();
        match character {
            '"' if quoted && characters.next_if_eq(&'"').is_some() => argument.push('"'),
            '"' => quoted = !quoted,
            '\\' => {
                let count = 1 + std::iter::from_fn(|| characters.next_if_eq(&'\\')).count();
                let before_quote = characters.peek() == Some(&'"');
                argument.extend(std::iter::repeat_n('\\', if before_quote { count / 2 } else { count }));
                if before_quote && count % 2 == 1 {
                    argument.extend(characters.next());
                }
            }
            _ => argument.push(character),
        }
    }
    arguments.extend(argument);
    lines.push(arguments);
    lines
}

/// Splits a configuration file: GCC's syntax, with `#` comment lines and lines continued by a backslash.
pub fn split_config(text: &str) -> Vec<String> {
    let (mut arguments, mut joined) = (Vec::new(), String::new());
    for line in text.lines() {
        if joined.is_empty() && line.trim_start().starts_with('#') {
            continue;
        }
        let backslashes = line.len() - line.trim_end_matches('\\').len();
        joined.push_str(&line[..line.len() - backslashes % 2]);
        if backslashes % 2 == 0 {
            arguments.extend(split_gnu(&std::mem::take(&mut joined)));
        }
    }
    arguments.extend(split_gnu(&joined));
    arguments
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gnu_quotes_group_and_backslashes_escape() {
        assert_eq!(split_gnu("a 'b c'\r\nd\\ e \"f\\\"g\" #h"), ["a", "b c", "d e", "f\"g", "#h"]);
    }

    #[test]
    fn windows_backslashes_count_only_before_quotes() {
        assert_eq!(split_windows("a\\b \"c d\\\\\" e\\\"f\n\"\""), [vec!["a\\b", "c d\\", "e\"f"], vec![""]]);
    }

    #[test]
    fn a_configuration_file_has_comments_and_continuations() {
        assert_eq!(split_config("# note\n-a\\\r\nb -c\n  # more\n-d"), ["-ab", "-c", "-d"]);
    }
}
