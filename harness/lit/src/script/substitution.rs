//! One substitution: a fixed name, or a Python regular expression from a `lit.cfg.py`.

use std::sync::{Arc, OnceLock};

use fancy_regex::{Expander, Expr, Regex};

/// The longest that a command may grow.
pub const MAX_COMMAND_LENGTH: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Substitution(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    pattern: String,
    value: String,
    /// Text that every match contains, which spares most commands the search.
    needle: String,
    /// Absent when the pattern and the value are both literal text.
    regex: Option<OnceLock<Result<Regex, String>>>,
}

impl Substitution {
    pub fn literal(name: impl Into<String>, value: impl Into<String>) -> Self {
        let pattern = name.into();
        Substitution(Arc::new(Inner { needle: pattern.clone(), pattern, value: value.into(), regex: None }))
    }

    /// `pattern` is a Python regular expression. `value` is literal text, unless it is a template as `re.sub` takes it.
    pub fn from_python(pattern: &str, value: &str, is_template: bool) -> Self {
        let parts = match Expr::parse_tree(&translate(pattern)).map(|tree| tree.expr) {
            Ok(Expr::Concat(parts)) => parts,
            other => other.into_iter().collect(),
        };
        let get_literal =
            |part: &Expr| if let Expr::Literal { val, casei: false } = part { Some(val.clone()) } else { None };
        let literals: Vec<_> = parts.iter().map(get_literal).collect();
        let runs = literals.split(Option::is_none).map(|run| run.iter().flatten().cloned().collect::<String>());
        let needle = runs.max_by_key(String::len).unwrap_or_default();
        if needle == pattern && !needle.is_empty() && !is_template {
            return Substitution::literal(pattern, value);
        }
        let template = if is_template { value.into() } else { Expander::python().escape(value).into_owned() };
        Substitution(Arc::new(Inner { pattern: pattern.into(), value: template, needle, regex: Some(OnceLock::new()) }))
    }

    pub fn value(&self) -> &str {
        &self.0.value
    }

    pub fn pattern(&self) -> &str {
        &self.0.pattern
    }

    /// `None` if there is nothing to replace.
    pub fn apply(&self, text: &str) -> Result<Option<String>, String> {
        let Inner { pattern, value, needle, regex } = &*self.0;
        if !text.contains(needle) {
            return Ok(None);
        } else if text.len() + text.matches(needle).count() * value.len() * usize::from(!needle.is_empty())
            > MAX_COMMAND_LENGTH
        {
            return Err(format!("`{pattern}` makes the command longer than 16 MiB"));
        }
        let Some(regex) = regex else { return Ok(Some(text.replace(pattern, value))) };
        let format_error = |cause: &dyn std::fmt::Display| format!("cannot use the substitution `{pattern}`: {cause}");
        let regex =
            regex.get_or_init(|| Regex::new(&translate(pattern)).map_err(|error| format_error(&error))).as_ref()?;
        let expand = |found: &fancy_regex::Captures| Expander::python().expansion(value, found);
        Ok(Some(regex.try_replacen(text, 0, expand).map_err(|error| format_error(&error))?.into_owned()))
    }
}

/// Escapes what Python reads as literal characters and Rust does not.
fn translate(pattern: &str) -> String {
    let mut translated = String::new();
    let mut rest = pattern.chars();
    while let Some(c) = rest.next() {
        let starts_count = || {
            rest.as_str().split_once('}').is_some_and(|(count, _)| {
                count.bytes().all(|byte| byte.is_ascii_digit() || byte == b',') && !count.is_empty()
            })
        };
        match c {
            '{' if !starts_count() => translated += r"\{",
            '\\' => match rest.next() {
                Some(literal @ ('<' | '>' | ' ')) => translated.push(literal),
                Some('Z') => translated += r"\z",
                other => translated.extend(std::iter::once('\\').chain(other)),
            },
            _ => translated.push(c),
        }
    }
    translated
}
