//! Lists a builtin's overloads, and shows which one a call picks.

use std::collections::BTreeSet;
use std::fmt;

use crate::{Argument, Builtin, Conversion, Environment, Mismatch, Overload, Spaces, Version, resolve};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    #[error("`{0}` is not in the table of OpenCL builtins")]
    UnknownName(String),
    #[error("`{0}` is not an OpenCL type or an integer")]
    UnknownType(String),
    #[error("write a name, or a call such as `max(float4, int)`")]
    Malformed,
}

pub struct Explanation {
    pub builtin: Builtin,
    pub overloads: Vec<Overload>,
    /// The arguments of the call, if one was asked about.
    pub arguments: Option<Vec<Argument>>,
    /// What the overloads that this version and device lack would need.
    pub unmet: BTreeSet<&'static str>,
    version: Version,
    spaces: Spaces,
}

impl Explanation {
    /// `query` is a name, or a call with a type or an integer for each argument: `max(float4, 0)`.
    pub fn new(query: &str, environment: &Environment) -> Result<Self, QueryError> {
        let (name, list) = match query.trim().split_once('(') {
            Some((name, rest)) => (name.trim(), Some(rest.strip_suffix(')').ok_or(QueryError::Malformed)?.trim())),
            None => (query.trim(), None),
        };
        let builtin = Builtin::find(name).ok_or_else(|| QueryError::UnknownName(name.into()))?;
        let argument = |text: &str| {
            let constant = text.trim().parse::<i32>().ok().map(|value| value as u64);
            let kind = environment.read_type(if constant.is_some() { "int" } else { text });
            Ok(Argument { kind: kind.ok_or_else(|| QueryError::UnknownType(text.trim().into()))?, constant })
        };
        let conditions = builtin.rows().flat_map(|row| row.1.split_whitespace());
        Ok(Self {
            builtin,
            overloads: builtin.overloads(environment),
            arguments: list.map(|list| list.split_terminator(',').map(argument).collect()).transpose()?,
            unmet: conditions.filter(|condition| !environment.meets(condition)).collect(),
            version: environment.version,
            spaces: environment.spaces(),
        })
    }

    /// Whether the builtin exists, and the call, if there is one, is valid.
    pub fn is_valid(&self) -> bool {
        let resolves = |arguments: &Vec<Argument>| resolve(&self.overloads, arguments).is_ok();
        !self.overloads.is_empty() && self.arguments.as_ref().is_none_or(resolves)
    }

    fn write_call(&self, out: &mut fmt::Formatter, arguments: &[Argument]) -> fmt::Result {
        let (verdict, marked) = match resolve(&self.overloads, arguments) {
            Ok(index) => (format!("picks {}", self.overloads[index].symbol(self.spaces)), vec![index]),
            Err(Mismatch::NoMatch) => ("matches no overload".into(), Vec::new()),
            Err(Mismatch::Ambiguous(tied)) => ("is ambiguous".into(), tied),
            Err(Mismatch::Count(expected)) => {
                (format!("has the wrong number of arguments: it takes {expected}"), vec![0])
            }
            Err(Mismatch::Argument { candidate, argument }) => {
                (format!("cannot pass argument {}", argument + 1), vec![candidate])
            }
        };
        writeln!(out, "The call {verdict}")?;
        let width = self.overloads.iter().map(|own| own.to_string().len()).max().unwrap_or(0);
        let mut order: Vec<_> = self.overloads.iter().enumerate().collect();
        order.sort_by_key(|own| !marked.contains(&own.0));
        for (index, overload) in order {
            let pairs = arguments.iter().zip(&overload.parameters);
            let ranks = pairs.map(|(argument, parameter)| Some(Conversion::of(argument, parameter)?.rank.to_string()));
            let ranks = ranks.collect::<Option<Vec<_>>>().filter(|_| arguments.len() == overload.parameters.len());
            if ranks.is_some() || marked.contains(&index) {
                let mark = if marked.contains(&index) { '*' } else { ' ' };
                let line = format!("{mark} {:width$}  {}", overload.to_string(), ranks.unwrap_or_default().join(", "));
                writeln!(out, "{}", line.trim_end())?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, family, count) = (self.builtin.name(), self.builtin.family(), self.overloads.len());
        writeln!(
            out,
            "{name} ({family}): {count} overload{} in OpenCL {}",
            if count == 1 { "" } else { "s" },
            self.version
        )?;
        if let Some(arguments) = self.arguments.as_ref().filter(|_| count > 0) {
            return self.write_call(out, arguments);
        }
        let width = self.overloads.iter().map(|own| own.to_string().len()).max().unwrap_or(0);
        for overload in &self.overloads {
            let needs = if overload.needs.is_empty() { String::new() } else { format!("  needs {}", overload.needs) };
            writeln!(out, "  {:width$}  {}{needs}", overload.to_string(), overload.symbol(self.spaces))?;
        }
        if self.unmet.is_empty() {
            Ok(())
        } else {
            writeln!(out, "Others need: {}", Vec::from_iter(self.unmet.iter().copied()).join(", "))
        }
    }
}
