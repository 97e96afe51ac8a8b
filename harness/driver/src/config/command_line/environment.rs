//! The variables that rewrite a command line before it is parsed.

use host::Host;
use options::{Diagnostics, response};

use super::token::{ArgSource, Token};

const OVERRIDE_SOURCE: ArgSource = ArgSource::Variable("CCC_OVERRIDE_OPTIONS");

/// clang-cl puts the arguments of `CL` first and those of `_CL_` last.
pub fn add_cl_variables(arguments: &mut Vec<Token>, host: &dyn Host) {
    let read = |name| {
        let lines = response::split_windows(&host.variable(name).unwrap_or_default());
        // `set` cannot store an equals sign, so a number sign stands for it.
        lines
            .concat()
            .iter()
            .map(|argument| Token::new(argument.replacen('#', "=", 1), ArgSource::Variable(name)))
            .collect::<Vec<_>>()
    };
    arguments.splice(..0, read("CL"));
    arguments.extend(read("_CL_"));
}

/// Applies the edits of `CCC_OVERRIDE_OPTIONS`, and returns the lines that clang prints about them.
pub fn apply_overrides(arguments: &mut Vec<Token>, host: &dyn Host, diagnostics: &Diagnostics) -> Vec<String> {
    let Some(edits) = host.variable("CCC_OVERRIDE_OPTIONS") else { return Vec::new() };
    let mut log = vec![format!("### CCC_OVERRIDE_OPTIONS: {edits}")];
    for edit in edits.strip_prefix('#').unwrap_or(&edits).split(' ').filter(|edit| !edit.is_empty()) {
        match edit.split_at_checked(1).unwrap_or_default() {
            ("^", argument) => {
                log.push(format!("### Adding argument {argument} at beginning"));
                arguments.insert(0, Token::new(argument, OVERRIDE_SOURCE));
            }
            ("+", argument) => append(arguments, argument, &mut log),
            ("x", argument) => delete_args(arguments, 1, |other| other == argument, &mut log),
            ("X", argument) => delete_args(arguments, 2, |other| other == argument, &mut log),
            ("O", _) => {
                delete_args(arguments, 1, is_optimization_level, &mut log);
                log.push(format!("### Adding argument {edit} at end"));
                arguments.push(Token::new(format!("-{edit}"), OVERRIDE_SOURCE));
            }
            ("s", _) => diagnostics.refuse("a regular expression in CCC_OVERRIDE_OPTIONS"),
            _ => log.push(format!("### Unrecognized edit: {edit}")),
        }
    }
    if edits.starts_with('#') { Vec::new() } else { log }
}

fn append(arguments: &mut Vec<Token>, argument: &str, log: &mut Vec<String>) {
    log.push(format!("### Adding argument {argument} at end"));
    arguments.push(Token::new(argument, OVERRIDE_SOURCE));
}

/// Deletes `count` arguments at each one that is `doomed`.
fn delete_args(arguments: &mut Vec<Token>, count: usize, doomed: impl Fn(&str) -> bool, log: &mut Vec<String>) {
    let mut owed = 0;
    arguments.retain(|Token { text: argument, .. }| {
        if owed == 0 && doomed(argument) {
            owed = count;
        }
        let keep = owed == 0;
        if !keep {
            owed -= 1;
            log.push(format!("### Deleting argument {argument}"));
        }
        keep
    });
    if owed > 0 {
        log.push("### Invalid X edit, end of command line!".to_owned());
    }
}

fn is_optimization_level(argument: &str) -> bool {
    matches!(argument.as_bytes(), b"-O" | [b'-', b'O', b's' | b'z' | b'0'..=b'9'])
}
