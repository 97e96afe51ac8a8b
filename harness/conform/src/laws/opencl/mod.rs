//! The law that OpenCL's builtins are the same from `opencl-c.h`, from clang's table and from the reference's.

mod call;
mod header;

use std::collections::HashMap;
use std::sync::LazyLock;

use opencl::{Builtin, Environment, Overload, Version};
use rayon::prelude::*;
use regex::Regex;

pub use self::call::{Argument, Call, Compiler, Mode, Resolution};
pub use self::header::list_declared_calls;
use super::{CheckLevel, LawReport, LawVerdict, Violation};
use compare::RichText;
use runner::DriverUnderTest;

pub const VERSIONS: [Version; 3] = [Version(120), Version(200), Version(300)];

/// The first release whose driver can choose between the two modes, and the one whose table the reference has.
const FIRST_RELEASE: u32 = 13;
const REFERENCE_RELEASE: u32 = 22;
/// With no header to compare, a quick run calls one overload in so many. The step shares no factor with the number of
/// vector widths or of scalar types, so it meets each.
const QUICK_STEP: usize = 7;

static ADDRESS_SPACE: LazyLock<Regex> = compare::pattern!(r"U3AS\d");

pub(super) fn check(driver: &DriverUnderTest, level: CheckLevel) -> LawVerdict {
    let release = driver.identity().release();
    if release.is_some_and(|release| release < FIRST_RELEASE) {
        return LawVerdict::Skipped(format!("the driver has had both modes only since clang {FIRST_RELEASE}"));
    }
    let has_our_table = release.is_none_or(|release| release == REFERENCE_RELEASE);
    let header = |version| Compiler { driver, version, mode: Mode::Header }.preprocess_header();
    let header_error = (!driver.is_reference()).then(|| header(VERSIONS[0]).err()).flatten();
    if header_error.as_ref().is_some_and(|error| error.contains("'opencl-c.h' file not found")) {
        return LawVerdict::Skipped("the driver is installed without opencl-c.h".into());
    }
    // The reference has no header, under whatever name it is run.
    let has_header = !driver.is_reference() && !header_error.is_some_and(|error| error.starts_with("does not model"));
    let found = VERSIONS.par_iter().enumerate().map(|(index, &version)| {
        let table = Compiler { driver, version, mode: Mode::Table };
        match (has_header, level) {
            (true, _) => compare_modes(table, &header(version)?, has_our_table),
            (false, CheckLevel::Full) => check_reference_table(table, list_table_overloads(version)),
            (false, CheckLevel::Quick) => check_reference_table(
                table,
                list_table_overloads(version).into_iter().skip(index).step_by(QUICK_STEP).collect(),
            ),
        }
    });
    let found: Vec<(usize, Vec<Violation>)> = match found.collect() {
        Ok(found) => found,
        Err::<_, String>(reason) => return LawVerdict::Incomplete(format!("{} {reason}", driver.name())),
    };
    let notes = [
        (!has_header)
            .then(|| "The reference has no opencl-c.h, so the overloads of its own table were called.".to_owned()),
        (!has_our_table)
            .then(|| format!("The table was not compared with the reference's, which is clang {REFERENCE_RELEASE}'s.")),
    ];
    LawVerdict::Checked(LawReport {
        cases: found.iter().map(|item| item.0).sum(),
        violations: found.into_iter().flat_map(|item| item.1).collect(),
        notes: notes.into_iter().flatten().map(RichText::from).collect(),
        ..LawReport::default()
    })
}

/// Every overload of the reference's table, for 64-bit SPIR.
pub fn list_table_overloads(version: Version) -> Vec<Overload> {
    let environment = Environment::spir64(version);
    Builtin::all().flat_map(|builtin| builtin.overloads(&environment)).collect()
}

fn compare_modes(table: Compiler, header: &str, has_our_table: bool) -> Result<(usize, Vec<Violation>), String> {
    let calls = list_declared_calls(header);
    if calls.is_empty() {
        return Err("printed an opencl-c.h that declares no overloads".into());
    }
    let (with_header, with_table) =
        (Compiler { mode: Mode::Header, ..table }.resolve_calls(&calls)?, table.resolve_calls(&calls)?);
    let (environment, mut overloads) = (Environment::spir64(table.version), HashMap::new());
    let mut violations = Vec::new();
    for ((call, with_header), with_table) in calls.iter().zip(&with_header).zip(&with_table) {
        violations.extend(find_violation(table, call, ("the header", with_header.symbol()), with_table.symbol()));
        if has_our_table {
            let made = || Builtin::find(&call.name).map(|builtin| builtin.overloads(&environment)).unwrap_or_default();
            let ours = resolve(call, overloads.entry(&call.name).or_insert_with(made), &environment);
            violations.extend(find_violation(table, call, ("the reference", ours.as_deref()), with_table.symbol()));
        }
    }
    Ok((calls.len(), violations))
}

fn check_reference_table(table: Compiler, overloads: Vec<Overload>) -> Result<(usize, Vec<Violation>), String> {
    let calls: Vec<Call> = overloads.iter().map(Call::from_overload).collect();
    let resolutions_by_call = table.resolve_calls(&calls)?;
    let violations = overloads.iter().zip(&calls).zip(&resolutions_by_call).filter_map(|((overload, call), reach)| {
        find_violation(table, call, ("the reference", Some(&overload.symbol(opencl::Spaces::SPIR))), reach.symbol())
    });
    Ok((calls.len(), violations.collect()))
}

/// The symbol that the reference's table gives a call.
fn resolve(call: &Call, overloads: &[Overload], environment: &Environment) -> Option<String> {
    let read = |(Argument::Parameter(text) | Argument::Literal(text)): &Argument| {
        let decayed = text.split_once('[').map_or(text.clone(), |parts| format!("private {} *", parts.0));
        environment.read_type(&decayed.replace("unsigned ", "u")).map(opencl::Argument::from)
    };
    let arguments: Vec<_> = call.arguments.iter().map(read).collect::<Option<_>>()?;
    opencl::resolve(overloads, &arguments).ok().map(|index| overloads[index].symbol(environment.spaces()))
}

/// The violation, if the driver's table and `other` give a call different symbols.
fn find_violation(
    table: Compiler,
    call: &Call,
    other: (&str, Option<&str>),
    with_table: Option<&str>,
) -> Option<Violation> {
    let (other, with_other) = other;
    let start = || RichText::default().code(call.to_string());
    let (what, text) = match (with_other, with_table) {
        _ if with_other == with_table => return None,
        (Some(expected), Some(found)) => {
            let (what, verb) = match ADDRESS_SPACE.replace_all(expected, "") == ADDRESS_SPACE.replace_all(found, "") {
                true => ("a symbol for another address space", " changes its address space: "),
                false => ("a symbol mangled for other types", " is mangled differently: "),
            };
            let text = start().text(verb).code(expected).text(format!(" with {other}, ")).code(found);
            (format!("{what} than with {other}"), text.text(" with the table"))
        }
        (Some(_), None) => (format!("only in {other}"), start().text(format!(" is in {other} and not in the table"))),
        (None, _) => {
            (format!("in the table and not in {other}"), start().text(format!(" is in the table and not in {other}")))
        }
    };
    let unlisted = if call.name.starts_with("intel_") { "Intel extensions" } else { "other extensions" };
    Some(Violation {
        heading: format!("{}: {what}", Builtin::find(&call.name).map_or(unlisted, Builtin::family)),
        subject_name: call.name.clone(),
        text: text.text(format!(", in OpenCL {}", table.version)),
        command: table.format_command(call),
    })
}
