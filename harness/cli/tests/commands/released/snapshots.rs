//! Snapshots of the command line and of report structure. A snapshot is a set of lines: additions pass, removals fail.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use super::{format_wrapper, get_fixture_path, run_drivecheck};
use crate::project::Project;

/// A name, arguments and exit status for each command that has a report.
const REPORTS: [(&str, &str, i32); 11] = [
    ("init", "init --topic starter --driver 'sh old'", 0),
    ("golden-check", "golden check --driver 'sh new'", 1),
    ("golden-bless", "golden bless --driver 'sh old'", 0),
    ("conformance", "conformance --driver reference --driver 'sh old' --only corpus --filter ^cuda/errors", 0),
    ("laws", "laws lazy --quick", 0),
    ("probes", "probes FORMAT -- -c x.c", 0),
    ("fuzz", "fuzz triples --cases 8 --shipped-waivers --out found", 0),
    ("fuzz-merge", "fuzz merge found", 0),
    ("diff", "diff 'sh old' 'sh new' FORMAT -- -c x.c", 1),
    ("diff-clean", "diff 'sh old' 'sh old' FORMAT -- -c x.c", 0),
    ("bisect", "bisect 'sh old' 'sh new' FORMAT -- -c x.c", 1),
];

#[track_caller]
fn check_snapshot(name: &str, actual_lines: BTreeSet<String>) {
    let path = get_fixture_path(&format!("snapshots/{name}.txt"));
    if std::env::var_os("DRIVECHECK_BLESS").is_some() {
        return std::fs::write(path, actual_lines.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    }
    let snapshot = std::fs::read_to_string(path).unwrap();
    let missing_lines: Vec<_> = snapshot.lines().filter(|line| !actual_lines.contains(*line)).collect();
    assert!(!snapshot.is_empty() && missing_lines.is_empty(), "missing from {name}: {missing_lines:#?}");
}

fn create_project() -> Project {
    let (old, new) = (format_wrapper(""), format_wrapper("set -- \"$@\" -fno-addrsig"));
    let test = "// RUN: %clang -### -c %s 2>&1 | FileCheck %s\n// CHECK: -faddrsig\n";
    Project::with(&[("old", &old), ("new", &new), ("x.c", "int x;"), ("tests/t.c", test)])
}

fn render_reports(project: &Project, format: &str) -> Vec<(&'static str, String)> {
    let render = |(name, arguments, status): (_, &str, _)| {
        let arguments = if arguments.contains("FORMAT") { arguments.into() } else { format!("{arguments} FORMAT") };
        (name, run_drivecheck(project, &arguments.replace("FORMAT", &format!("--format {format}")), status))
    };
    REPORTS.map(render).into()
}

fn collect_flags(project: &Project, command: &str, lines: &mut BTreeSet<String>) {
    let help = run_drivecheck(project, &format!("{command} --help"), 0);
    let flag_pattern = Regex::new(r"(?m)^ {2,6}(?:(-\w), )?(--?[\w-]+)").unwrap();
    let flags = flag_pattern.captures_iter(&help).flat_map(|found| [found.get(1), found.get(2)]).flatten();
    let mut flags: Vec<_> = flags.map(|flag| flag.as_str()).filter(|flag| !["-h", "--help"].contains(flag)).collect();
    flags.push("");
    lines.extend(flags.iter().map(|flag| format!("drivecheck{command} {flag}").trim_end().to_owned()));
    let subcommands = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let subcommands = subcommands.filter(|line| !line.starts_with("   "));
    for name in subcommands.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        collect_flags(project, &format!("{command} {name}"), lines);
    }
}

fn collect_json_keys(value: &Value, path: &str, lines: &mut BTreeSet<String>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| collect_json_keys(member, &format!("{path}.{key}"), lines))
        }
        Value::Array(elements) if !elements.is_empty() => {
            elements.iter().for_each(|element| collect_json_keys(element, path, lines))
        }
        _ => _ = lines.insert(path.to_owned()),
    }
}

#[test]
fn commands_and_flags_remain() {
    let mut lines = BTreeSet::new();
    collect_flags(&Project::with(&[]), "", &mut lines);
    check_snapshot("help", lines);
}

#[test]
fn json_keys_remain() {
    let project = create_project();
    let mut reports = render_reports(&project, "json");
    reports.push(("explain", run_drivecheck(&project, "explain --format json -- -O1 -O2 -lm -c x.c", 0)));
    run_drivecheck(&project, "lit tests -o lit.json", 0);
    reports.push(("lit", project.read("lit.json")));
    let mut lines = BTreeSet::new();
    for (name, text) in reports {
        let report: Value = serde_json::from_str(&text).unwrap();
        lines.extend(report["status"].as_str().map(|status| format!("{name}.status = {status}")));
        // Apart from `counts`, the reports share one schema, and an empty list does not show it.
        let is_document = report.get("counts").is_some();
        collect_json_keys(&report["counts"], &format!("{name}.counts"), &mut lines);
        collect_json_keys(&report, if is_document { "document" } else { name }, &mut lines);
    }
    lines.retain(|line| !line.starts_with("document.counts") && !line.ends_with(".counts"));
    check_snapshot("json", lines);
}

#[test]
fn junit_elements_and_attributes_remain() {
    let project = create_project();
    let mut reports = render_reports(&project, "junit");
    run_drivecheck(&project, "lit tests --driver 'sh new' --xunit-xml-output lit.xml", 1);
    reports.push(("lit", project.read("lit.xml")));
    let element_pattern = Regex::new(r#"<(\w+)((?: [\w-]+="[^"]*")*)/?>"#).unwrap();
    let attribute_pattern = Regex::new(r#" ([\w-]+)="[^"]*""#).unwrap();
    let mut lines = BTreeSet::new();
    for (name, text) in reports {
        let schema = if name == "lit" { name } else { "document" };
        for element in element_pattern.captures_iter(&text) {
            lines.insert(format!("{name} <{}>", &element[1]));
            let attributes = attribute_pattern.captures_iter(&element[2]);
            lines.extend(attributes.map(|attribute| format!("{schema} <{} {}>", &element[1], &attribute[1])));
        }
    }
    check_snapshot("junit", lines);
}

#[test]
fn explanations_remain() {
    let project = create_project();
    let command = "explain -- --target=arm-linux-gnueabihf -mcpu=cortex-a9 -O1 -O2 -lm -c x.c";
    let explanation = run_drivecheck(&project, command, 0);
    let is_about_an_argument = |line: &&str| ["-O1", "-O2", "-lm", "-target-cpu"].iter().any(|arg| line.contains(arg));
    let builtin = run_drivecheck(&project, "explain --builtin 'max(float4, int)'", 0);
    let lines = explanation.lines().filter(is_about_an_argument).chain(builtin.lines().filter(|line| !line.is_empty()));
    check_snapshot("explain", lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect());
}
