//! Turns a script's steps into the commands to run, applying substitutions in lit's order.

use std::path::PathBuf;

use super::{Action, Line, Step, Substitution, conditional};
use crate::features::Features;
use crate::shell::escape;

pub struct Expander<'a> {
    /// Applied first to last, so that a value may use the names after it.
    pub substitutions: Vec<Substitution>,
    pub features: &'a Features<'a>,
    /// How many more passes may be needed before a command stops changing.
    pub recursion_limit: Option<usize>,
    pub sysroots: &'a sysroot::Store,
    /// Where the suite's own manifests may be.
    pub manifest_directories: Vec<PathBuf>,
}

impl Expander<'_> {
    pub fn expand_steps(mut self, steps: &[Step]) -> Result<Vec<Line>, Line> {
        let mut commands = Vec::new();
        for Step { action, line } in steps {
            match action {
                Action::Run => self.expand(&line.text).map(|text| commands.push(line.with_text(text))),
                Action::Define | Action::Redefine => self.define(*action, &line.text),
            }
            .map_err(|cause| line.with_text(cause))?;
        }
        Ok(commands)
    }

    fn define(&mut self, action: Action, text: &str) -> Result<(), String> {
        let (name, value) = parse_definition(text)?;
        let substitution = Substitution::literal(name, value);
        let existing: Vec<_> =
            (0..self.substitutions.len()).filter(|index| self.substitutions[*index].pattern().contains(name)).collect();
        match (action, &existing[..]) {
            (Action::Define, []) => self.substitutions.insert(0, substitution),
            (Action::Define, _) => {
                return Err(format!("Substitution whose pattern contains '{name}' is already defined; use REDEFINE:"));
            }
            (_, []) => return Err(format!("No substitution for '{name}' is defined; use DEFINE:")),
            (_, [index]) if self.substitutions[*index].pattern() == name => self.substitutions[*index] = substitution,
            _ => return Err(format!("'{name}' is part of another substitution's pattern, so it cannot be redefined")),
        }
        Ok(())
    }

    fn expand(&self, text: &str) -> Result<String, String> {
        let mut command = self.substitute_once(text)?;
        if let Some(limit) = self.recursion_limit {
            for round in 1.. {
                let next = self.substitute_once(&command)?;
                if next == command {
                    break;
                } else if round >= limit {
                    return Err(format!(
                        "Recursive substitution did not complete in the provided recursion limit ({limit})"
                    ));
                }
                command = next;
            }
        }
        self.substitute_sysroots(&command)
    }

    fn substitute_once(&self, text: &str) -> Result<String, String> {
        let percent = escape("%");
        let mut command = conditional::resolve(&text.replace("%%", &percent), self.features)?;
        for substitution in &self.substitutions {
            if let Some(replaced) = substitution.apply(&command)? {
                command = replaced.replace("%%", &percent);
            }
        }
        Ok(command.trim().into())
    }

    fn substitute_sysroots(&self, command: &str) -> Result<String, String> {
        let mut parts = command.split("%{sysroot:");
        let mut substituted = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once('}').ok_or("`%{sysroot:` is never closed")?;
            let path =
                self.sysroots.get_path_among(&self.manifest_directories, name).map_err(|error| error.to_string())?;
            substituted += &(escape(path) + rest);
        }
        Ok(substituted)
    }
}

/// Returns the name and the value of a DEFINE or REDEFINE directive.
pub fn parse_definition(text: &str) -> Result<(&str, &str), String> {
    let (name, value) = text.split_once('=').ok_or("Substitution's definition does not contain '='")?;
    let name = name.trim();
    let inner = name.strip_prefix("%{").and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
    if !inner.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        || !inner.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    {
        return Err(format!(
            "Substitution name '{name}' is malformed: write %{{NAME}}, with letters, digits, '-', '_' and ':'"
        ));
    }
    Ok((name, value.trim()))
}
