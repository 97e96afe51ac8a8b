//! `-mrecip`: which divisions and square roots may be estimated, and with how many refinements.

use options::{Arg, Opt as O};
use plan::ArgList;

use crate::tools::cc1::Cc1Context;

pub fn add_reciprocal_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last([O::mrecip, O::mrecip_EQ]) else { return };
    match check(arg) {
        Ok(()) if arg.values().is_empty() => job_args.push("-mrecip=all", arg),
        Ok(()) => arg.render(job_args),
        Err(Error::Unknown(value)) => cc1.diagnostics.error(format!("unknown argument: '{value}'")),
        Err(Error::Invalid(value)) => cc1.diagnostics.report_invalid_value(arg.opt().name(), value),
    }
}

enum Error<'a> {
    Unknown(&'a str),
    Invalid(&'a str),
}

fn check(arg: &Arg) -> Result<(), Error<'_>> {
    let mut seen: Vec<String> = Vec::new();
    for value in arg.values() {
        let whole = value.strip_prefix('!').unwrap_or(value);
        let (name, steps) = whole.split_once(':').unwrap_or((whole, "0"));
        if !matches!(steps.as_bytes(), [b'0'..=b'9']) {
            return Err(Error::Invalid(steps));
        }
        if arg.values().len() == 1 && whole == value && matches!(name, "all" | "none" | "default") {
            return Ok(());
        }
        let operation = name.strip_prefix("vec-").unwrap_or(name);
        let types: &[&str] = match operation.strip_prefix("div").or(operation.strip_prefix("sqrt")) {
            Some("") => &["f", "d", "h"],
            Some("f" | "d" | "h") => &[""],
            _ => return Err(Error::Unknown(whole)),
        };
        let covered: Vec<String> = types.iter().map(|suffix| [name, suffix].concat()).collect();
        if covered.iter().any(|name| seen.contains(name)) {
            return Err(Error::Invalid(whole));
        }
        seen.extend(covered);
    }
    Ok(())
}
