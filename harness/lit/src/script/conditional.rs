//! Resolves `%if CONDITION %{ ... %} %else %{ ... %}` in a command.

use super::Condition;
use crate::features::Features;

const MAX_NESTING_DEPTH: usize = 100;

pub fn resolve(mut text: &str, features: &Features) -> Result<String, String> {
    resolve_text(&mut text, features, 0)
}

/// Reads to the end of the text or, inside a branch, through its `%}`.
fn resolve_text(rest: &mut &str, features: &Features, depth: usize) -> Result<String, String> {
    if depth > MAX_NESTING_DEPTH {
        return Err(format!("%if nests more than {MAX_NESTING_DEPTH} deep"));
    }
    let mut resolved = String::new();
    while let Some((before, after)) = rest.split_once('%') {
        resolved += before;
        *rest = after;
        if let Some(after) = after.strip_prefix('}').filter(|_| depth > 0) {
            *rest = after;
            return Ok(resolved);
        } else if let Some(after) = after.strip_prefix("if ") {
            *rest = after;
            resolved += &resolve_branches(rest, features, depth + 1)?;
        } else {
            resolved.push('%');
        }
    }
    if depth > 0 { Err("'%}' is missing for %if substitution".into()) } else { Ok(resolved + rest) }
}

fn resolve_branches(rest: &mut &str, features: &Features, depth: usize) -> Result<String, String> {
    let (condition, after) = rest.split_once("%{").ok_or("'%{' is missing for %if substitution")?;
    *rest = after;
    let when_true = resolve_text(rest, features, depth)?;
    let mut when_false = String::new();
    if let Some(after) = rest.trim_start().strip_prefix("%else") {
        *rest = after.trim_start().strip_prefix("%{").ok_or("'%{' is missing for %else substitution")?;
        when_false = resolve_text(rest, features, depth)?;
    }
    Ok(if Condition::evaluate(condition, features)?.is_true { when_true } else { when_false })
}
