//! The commands that a report shows: shortened, without the values of their macros, and ready for a shell.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use build::{MacroValues, keep_essential_args};
use compare::Changes;
use plan::shell;
use rayon::prelude::*;
use regex::Regex;

use super::comparer::Comparer;
use super::{Depth, Example, Group};

const MAX_EXAMPLES_TO_SHRINK: usize = 50;

/// An example gets shorter only where the drivers confirm that the shorter command still shows the change.
pub fn prepare_examples(comparer: &Comparer, depth: Depth, groups: &mut [Group]) {
    let mut examples: Vec<Arc<Example>> = Vec::new();
    let mut indices = HashMap::new();
    for example in groups
        .iter()
        .map(|group| &group.example)
        .filter(|example| example.case.as_ref().is_some_and(|command| command.is_from_database()))
    {
        indices.entry(Arc::as_ptr(example)).or_insert_with(|| {
            examples.push(example.clone());
            examples.len() - 1
        });
    }
    let prepare = |(index, example): (usize, &Arc<Example>)| {
        let shrunk = (index < MAX_EXAMPLES_TO_SHRINK).then(|| shrink_example(comparer, depth, example)).flatten();
        (
            Arc::new(redact_example(comparer, example)),
            shrunk.map(|(shrunk, changes)| (Arc::new(redact_example(comparer, &shrunk)), changes)),
        )
    };
    let prepared: Vec<_> = examples.par_iter().enumerate().map(prepare).collect();
    for group in groups {
        if let Some((whole, shrunk)) = indices.get(&Arc::as_ptr(&group.example)).map(|index| &prepared[*index]) {
            let shrunk = shrunk.as_ref().filter(|(_, changes)| changes.contains_key(&group.change));
            group.example = shrunk.map_or(whole, |(example, _)| example).clone();
        }
    }
}

fn shrink_example(comparer: &Comparer, depth: Depth, example: &Example) -> Option<(Example, Changes)> {
    let command = example.case.as_ref()?;
    let command = command.with_args(keep_essential_args(&command.invocation.args));
    let (comparison, plans) = comparer.compare(&command, &comparer.prepare_command(&command).ok()?, &[], depth);
    Some((
        Example { name: command.name.clone(), args: comparer.mask_args(&command), plans, case: Some(command) },
        comparison.changes,
    ))
}

fn redact_example(comparer: &Comparer, example: &Example) -> Example {
    let prepared = example.case.as_ref().and_then(|command| comparer.prepare_command(command).ok());
    let values = MacroValues::find_in(prepared.as_ref().map_or(&example.args, |prepared| &prepared.expanded_args));
    Example {
        name: example.name.clone(),
        args: example.args.iter().map(|arg| values.redact(arg)).collect(),
        plans: example
            .plans
            .as_ref()
            .map(|plans| plans.each_ref().map(|plan| compare::map_plan_text(plan, |text| values.redact(text)))),
        case: example.case.clone(),
    }
}

impl Example {
    /// A shell command that shows the example's changes again; `None` for a golden.
    pub fn format_reproducer(&self, driver_names: &[String; 2]) -> Option<String> {
        static SYSROOT: LazyLock<Regex> = compare::pattern!(r"^(.*)<scratch>/sysroots/([^/]+)(.*)$");
        let invocation = &self.case.as_ref()?.invocation;
        let format_arg = |arg: &String| match SYSROOT.captures(arg).map(|found| found.extract()) {
            Some((_, [start, name, rest])) => {
                let [start, rest] =
                    [start, rest].map(|part| if part.is_empty() { "".into() } else { shell::quote(part) });
                format!("{start}$(drivecheck sysroot unpack {} $(mktemp -d)){rest}", shell::quote(name))
            }
            // An empty file stands in for the test's source.
            None if arg.starts_with("<scratch>/") => shell::quote(arg.rsplit('/').next().unwrap_or(arg)).into_owned(),
            None => shell::quote(arg).into_owned(),
        };
        let variables = invocation
            .variables
            .iter()
            .filter(|(name, _)| !["PATH", "LLVM_DISABLE_SYMBOLIZATION"].contains(&name.as_str()))
            .map(|(name, value)| format!("{name}={value}"));
        let assignments = shell::join(variables);
        let prefix = if assignments.is_empty() { assignments } else { format!("env {assignments} ") };
        let drivers = driver_names.each_ref().map(|name| format!("{prefix}{}", make_absolute(name)));
        let directory = invocation.directory.as_ref().filter(|directory| {
            self.case.as_ref().is_some_and(|command| command.is_from_database()) && directory.is_dir()
        });
        let change_directory = directory
            .map(|directory| {
                format!(
                    "cd {} && ",
                    shell::quote(&directory.components().collect::<std::path::PathBuf>().to_string_lossy())
                )
            })
            .unwrap_or_default();
        let args: Vec<_> = self.args.iter().map(format_arg).collect();
        Some(format!("{change_directory}drivecheck diff {} -- {}", shell::join(drivers), args.join(" ")))
    }
}

/// A driver's name as it works in any directory.
fn make_absolute(name: &str) -> String {
    let resolve = |part: &str| {
        let path = std::path::absolute(part).ok().filter(|path| path.is_file() && (part.contains('/') || name != part));
        path.map_or_else(|| part.to_owned(), |path| path.to_string_lossy().into_owned())
    };
    match shlex::split(name).filter(|_| !std::path::Path::new(name).is_file()) {
        Some(parts) => shell::join(parts.iter().map(|part| resolve(part))),
        None => resolve(name),
    }
}
