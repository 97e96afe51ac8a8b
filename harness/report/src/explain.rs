//! Renders the origins of a plan's programs, job arguments and diagnostics.

use std::fmt::Write;

use driver::{ArgSource, ArgUsage, Argument, Explanation, JobDependencies};
use plan::{Job, Origin};
use serde_json::json;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Format {
    Terminal,
    Json,
}

/// A longer left cell puts its origin on the next line.
const COLUMN_WIDTH: usize = 52;

pub fn render(explanation: &Explanation, format: Format) -> String {
    match format {
        Format::Terminal => render_terminal(explanation),
        Format::Json => format!("{:#}\n", to_json(explanation)),
    }
}

/// The usage's JSON name and its description.
fn describe_usage(explanation: &Explanation, usage: ArgUsage) -> (&'static str, String) {
    match usage {
        ArgUsage::Used => ("used", "used".into()),
        ArgUsage::Steered => ("steered", "changes the plan, but is not passed on".into()),
        ArgUsage::Overridden(by) => ("overridden", format!("overridden by {}", explanation.arguments[by].text)),
        ArgUsage::NoEffect => ("no-effect", "no effect: the plan is the same without it".into()),
        ArgUsage::Ignored => ("ignored", "ignored: no job reads it".into()),
    }
}

/// The file or variable that the argument was read from.
fn get_source_name(argument: &Argument) -> Option<&str> {
    match &argument.source {
        ArgSource::ResponseFile(path) | ArgSource::ConfigFile(path) => Some(path),
        ArgSource::Variable(name) => Some(name),
        ArgSource::CommandLine | ArgSource::ProgramName => None,
    }
}

fn get_arg_texts<'a>(explanation: &'a Explanation, indices: &[usize]) -> Vec<&'a str> {
    indices.iter().map(|&index| &*explanation.arguments[index].text).collect()
}

fn format_dependencies(explanation: &Explanation, indices: &[usize]) -> String {
    if indices.is_empty() {
        String::new()
    } else {
        format!("; depends on {}", get_arg_texts(explanation, indices).join(", "))
    }
}

/// One row for each option with its values.
fn write_job_args(out: &mut String, explanation: &Explanation, job: &Job, dependencies: &JobDependencies) {
    let is_value_of = |earlier: &plan::JobArg, later: &plan::JobArg| {
        earlier.origin == later.origin
            && (!later.text.starts_with('-') || earlier.text.ends_with("-feature") || earlier.text == "-mllvm")
    };
    let mut start = 0;
    for args in job.args.as_slice().chunk_by(is_value_of) {
        let mut indices = dependencies.args[start..start + args.len()].concat();
        indices.sort_unstable();
        indices.dedup();
        indices.retain(|_| !matches!(args[0].origin, Origin::Argument(_)));
        let origin = explanation.describe(args[0].origin) + &format_dependencies(explanation, &indices);
        write_row(out, &plan::shell::join(args.iter().map(|arg| &arg.text)), &origin);
        start += args.len();
    }
    if !dependencies.missing_args.is_empty() {
        write_row(out, &plan::shell::join(&dependencies.missing_args), "absent: only the reference passes these");
    }
}

fn write_row(out: &mut String, left: &str, right: &str) {
    let line_break =
        if left.chars().count() > COLUMN_WIDTH { format!("\n  {:COLUMN_WIDTH$}", "") } else { String::new() };
    _ = writeln!(out, "  {left:COLUMN_WIDTH$}{line_break}  {right}");
}

fn render_terminal(explanation: &Explanation) -> String {
    let mut out = String::new();
    for (diagnostic, indices) in explanation.plan.diagnostics().zip(&explanation.diagnostic_dependencies) {
        _ = writeln!(out, "{}: {}", diagnostic.severity.name(), diagnostic.text);
        for &index in indices.iter().filter(|&&index| !diagnostic.text.contains(&explanation.arguments[index].text)) {
            _ = writeln!(out, "  depends on {}", explanation.describe(Origin::Argument(index as u32)));
        }
    }
    out += &explanation.plan.stdout;
    if !explanation.target.is_empty() {
        out += "Target\n";
        for stage in &explanation.target {
            write_row(&mut out, &format!("{:18}{}", stage.name, stage.value), &stage.reason);
        }
    }
    for (index, (job, dependencies)) in explanation.plan.jobs.iter().zip(&explanation.jobs).enumerate() {
        _ = writeln!(out, "\nJob {}: {}", index + 1, job.program);
        let origin = explanation.describe(job.program_origin) + &format_dependencies(explanation, &dependencies.job);
        write_row(&mut out, "(the program)", &origin);
        write_job_args(&mut out, explanation, job, dependencies);
    }
    out += "\nArguments\n";
    for argument in explanation.arguments.iter().filter(|argument| argument.text != "-###") {
        let source = get_source_name(argument).map(|name| format!(" (from {name})")).unwrap_or_default();
        write_row(&mut out, &argument.text, &(describe_usage(explanation, argument.usage).1 + &source));
    }
    out
}

fn to_json(explanation: &Explanation) -> serde_json::Value {
    let job_to_json = |(job, dependencies): (&Job, &JobDependencies)| {
        let args = job.args.as_slice().iter().zip(&dependencies.args).map(|(arg, indices)| {
            json!({
                "text": arg.text,
                "cause": explanation.describe(arg.origin),
                "depends_on": get_arg_texts(explanation, indices),
                "explained": arg.origin != Origin::Printed,
            })
        });
        json!({
            "program": job.program,
            "cause": explanation.describe(job.program_origin),
            "depends_on": get_arg_texts(explanation, &dependencies.job),
            "words": args.collect::<Vec<_>>(),
            "absent": dependencies.missing_args,
        })
    };
    let arguments = explanation.arguments.iter().filter(|argument| argument.text != "-###").map(|argument| {
        let (name, detail) = describe_usage(explanation, argument.usage);
        json!({ "text": argument.text, "fate": name, "detail": detail, "source": get_source_name(argument) })
    });
    let target = explanation
        .target
        .iter()
        .map(|stage| json!({ "stage": stage.name, "value": stage.value, "reason": stage.reason }));
    let diagnostics = explanation.plan.diagnostics().zip(&explanation.diagnostic_dependencies).map(|(diagnostic, indices)| {
        json!({ "severity": diagnostic.severity.name(), "text": diagnostic.text, "depends_on": get_arg_texts(explanation, indices) })
    });
    json!({
        "status": explanation.plan.status,
        "diagnostics": diagnostics.collect::<Vec<_>>(),
        "target": target.collect::<Vec<_>>(),
        "jobs": explanation.plan.jobs.iter().zip(&explanation.jobs).map(job_to_json).collect::<Vec<_>>(),
        "arguments": arguments.collect::<Vec<_>>(),
    })
}
