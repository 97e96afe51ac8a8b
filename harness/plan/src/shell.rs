//! Quotes arguments for a POSIX shell.

use std::borrow::Cow;

/// Quotes `argument` only if a shell would otherwise change it.
pub fn quote(argument: &str) -> Cow<'_, str> {
    let is_unquoted = |character: char| character.is_alphanumeric() || "%+,-./:=@_".contains(character);
    if argument == "-###" || (!argument.is_empty() && argument.chars().all(is_unquoted)) {
        return argument.into();
    }
    format!("'{}'", argument.replace('\'', r"'\''")).into()
}

/// A command line that a shell splits back into `arguments`.
pub fn join(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    arguments.into_iter().map(|argument| quote(argument.as_ref()).into_owned()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn a_shell_reads_a_line_back(arguments in prop::collection::vec("[a=é '\"`$|#\\\\\n]{0,5}", 0..5)) {
            prop_assert_eq!(shlex::split(&super::join(&arguments)), Some(arguments));
        }
    }
}
