//! Keeps the values of a build's macros out of reports, since builds pass keys and tokens that way.

use std::sync::LazyLock;

use regex::Regex;

/// The definitions of one command, as `NAME=value`, longest first.
pub struct MacroValues(Vec<String>);

/// A value this short, as in `_FORTIFY_SOURCE=2`, is a setting.
const MAX_SHOWN_LENGTH: usize = 2;

/// A definition, alone or carried by an option such as `-Wp,` or `/clang:`. The value is empty if it is separate.
static DEFINITION: LazyLock<Regex> = compare::pattern!(r"(?s)(?:^|[,:=])(?:[-/]D|--define-macro=?|--?defsym=?),?(.*)$");

impl MacroValues {
    pub fn find_in(args: &[String]) -> Self {
        let mut definitions = Vec::new();
        for (index, arg) in args.iter().enumerate() {
            let Some(found) = DEFINITION.captures(arg) else { continue };
            let separate = || {
                args[index + 1..]
                    .iter()
                    .find(|arg| !arg.starts_with("-X"))
                    .map_or("", |arg| arg.trim_start_matches("/clang:"))
            };
            let text = if found[1].is_empty() { separate() } else { &found[1] };
            if arg.starts_with("-Wp,") || arg.starts_with("-Wa,") {
                definitions.extend(text.split(',').map(|part| part.trim_start_matches("-D").to_owned()));
            } else {
                definitions.push(text.to_owned());
            }
        }
        definitions
            .retain(|definition| definition.split_once('=').is_some_and(|(_, value)| value.len() > MAX_SHOWN_LENGTH));
        definitions.sort_by_key(|definition| std::cmp::Reverse(definition.len()));
        Self(definitions)
    }

    /// Replaces each value in `text` with `...`.
    pub fn redact(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, definition| match definition.split_once('=') {
            Some((name, _)) if text.contains(definition) => text.replace(definition, &format!("{name}=...")),
            _ => text,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_redacted_however_it_is_passed() {
        let lines = [
            "-DK=secret",
            "-D K=secret",
            "/DK=secret",
            "--define-macro=K=secret",
            "-Wp,-DA=1,-DK=secret,-MP",
            "-Wp,-D,K=secret",
            "-Xclang -D -Xclang K=secret",
            "-Xarch_host -DK=secret",
            "/clang:-DK=secret",
        ];
        for line in lines {
            let values = MacroValues::find_in(&line.split(' ').map(String::from).collect::<Vec<_>>());
            assert_eq!(values.redact(line), line.replace("secret", "..."));
        }
        assert_eq!(MacroValues::find_in(&["-DLEVEL=2".into()]).redact("-DLEVEL=2"), "-DLEVEL=2");
    }
}
