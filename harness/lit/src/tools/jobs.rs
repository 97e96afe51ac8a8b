//! `check-jobs`: checks the parsed jobs of `-###` output, whole argument by whole argument.

use std::fmt::Write;

use super::job_directive::{DirectiveParser, Kind};
use super::{Call, Output, ToolResult};

const USAGE: &str = "usage: check-jobs FILE [--prefix=PREFIX]... [-DNAME=VALUE]...";
const CONTEXT: usize = 2;

/// A job's program, by its file name, and then its arguments.
type Job = Vec<String>;

pub fn check(call: &mut Call) -> ToolResult {
    let (mut file, mut prefixes, mut definitions) = (None, Vec::new(), Vec::new());
    for argument in call.arguments {
        let text = argument.to_string_lossy();
        if let Some(("--prefix" | "--prefixes", names)) = text.split_once('=') {
            prefixes.extend(names.split(',').map(str::to_owned));
        } else if let Some((name, value)) = text.strip_prefix("-D").and_then(|definition| definition.split_once('=')) {
            definitions.push((format!("[[{name}]]"), value.to_owned()));
        } else if text.starts_with('-') || file.replace(argument).is_some() {
            return Err(USAGE.into());
        }
    }
    if prefixes.is_empty() {
        prefixes.push("JOB".into());
    }
    let file = file.ok_or(USAGE)?;
    let checks = String::from_utf8_lossy(&call.read(file)?).into_owned();
    let jobs = parse_jobs(&String::from_utf8_lossy(call.stdin))?;
    for prefix in &prefixes {
        let parser = DirectiveParser { check_text: &checks, prefix, definitions: &definitions };
        check_prefix(&parser, &jobs).map_err(|cause| format!("{}{cause}", file.display()))?;
    }
    Ok(Output::default())
}

fn parse_jobs(text: &str) -> Result<Vec<Job>, String> {
    let list_arguments = |job: &plan::Job| {
        let program_name = job.program.rsplit(['/', '\\']).next();
        program_name.into_iter().chain(job.args.texts()).map(str::to_owned).collect()
    };
    let jobs: Vec<Job> = plan::Plan::parse("", text, 0).jobs.iter().map(list_arguments).collect();
    if jobs.is_empty() {
        return Err(format!("the input has no jobs; is `-###` or `2>&1` missing? It was:\n{}", text.trim_end()));
    }
    Ok(jobs)
}

fn check_prefix(parser: &DirectiveParser, jobs: &[Job]) -> Result<(), String> {
    let (prefix, mut selected) = (parser.prefix, None);
    for (number, line) in (1..).zip(parser.check_text.lines()) {
        let mut check_line = || match (parser.parse_line(line)?, &selected) {
            (None, _) => Ok(()),
            (Some((Kind::Select(count), patterns)), _) => {
                select_jobs(jobs, &patterns, count).map(|jobs| selected = Some(jobs))
            }
            (Some((kind, patterns)), Some(jobs)) if !jobs.is_empty() => {
                jobs.iter().try_for_each(|job| check_sequence(job, &patterns, matches!(kind, Kind::Has)))
            }
            _ => Err(format!("no job is selected; put a `{prefix}:` line first")),
        };
        let text = line.trim_start_matches(|c: char| !c.is_ascii_alphanumeric()).trim_end();
        check_line().map_err(|cause| format!(":{number}: {text}\n{cause}"))?;
    }
    selected.map(drop).ok_or_else(|| format!(" has no `{prefix}:` line"))
}

fn select_jobs<'a>(jobs: &'a [Job], patterns: &[String], count: Option<usize>) -> Result<Vec<&'a Job>, String> {
    let lacking = |job: &Job| {
        patterns
            .iter()
            .filter(|pattern| !job.iter().any(|argument| matches_pattern(pattern, argument)))
            .cloned()
            .collect::<Vec<_>>()
    };
    let selected: Vec<_> = jobs.iter().filter(|job| lacking(job).is_empty()).collect();
    if count.map_or(!selected.is_empty(), |count| selected.len() == count) {
        return Ok(selected);
    }
    let mut report = format!("{} of the {} jobs have these arguments", selected.len(), jobs.len());
    for job in jobs {
        let lacking = lacking(job);
        let verdict = if lacking.is_empty() { "has them".into() } else { format!("lacks {}", lacking.join(" ")) };
        let _ = write!(report, "\n  {} ... {verdict}", job[..job.len().min(4)].join(" "));
    }
    Err(report)
}

fn check_sequence(job: &Job, patterns: &[String], expected: bool) -> Result<(), String> {
    let found = job
        .windows(patterns.len())
        .position(|run| patterns.iter().zip(run).all(|(pattern, argument)| matches_pattern(pattern, argument)));
    if found.is_some() == expected {
        return Ok(());
    }
    let similarity = |at: &usize| {
        (patterns
            .iter()
            .zip(&job[*at..])
            .map(|(pattern, argument)| strsim::sorensen_dice(pattern, argument))
            .sum::<f64>()
            * 1e3) as u64
    };
    let at = found.or_else(|| (0..job.len()).max_by_key(similarity)).unwrap_or(0);
    let around = job[at.saturating_sub(CONTEXT)..job.len().min(at + patterns.len() + CONTEXT)].join(" ");
    let diagnostic = if expected { "lacks them; the nearest are" } else { "has them" };
    Err(format!("the job `{} ...` {diagnostic}:\n  ... {around} ...", job[..job.len().min(4)].join(" ")))
}

/// `*` stands for any text.
fn matches_pattern(pattern: &str, argument: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == argument };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = argument.strip_prefix(first).and_then(|inner| inner.strip_suffix(last));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
