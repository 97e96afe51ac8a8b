//! The text of one release's golden: a command and its masked plan, with each job whole or as edits of a base job.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use fs::FileError;
use plan::{Job, Message, Origin, Plan};

use super::base::{BaseJob, DefaultRef, Edit};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Golden {
    /// As the topic's `commands.toml` has it, with its substitutions unexpanded.
    pub command: Vec<String>,
    pub plan: Plan,
}

/// The base jobs of one topic and release, by name.
pub type BaseJobs = BTreeMap<String, BaseJob>;

/// A line and its number in the file.
pub type NumberedLine<'a> = (usize, &'a str);

pub const HEADING: &str = "drivecheck golden ";
const BAD_QUOTES: &str = "a quoted argument must be a whole JSON string";

impl Golden {
    /// `lines` are those of one release, without the heading.
    pub(super) fn parse(lines: &[NumberedLine], bases: &BaseJobs, path: &Path) -> Result<Self, FileError> {
        let mut golden = Self::default();
        let mut lines = lines.iter().copied().peekable();
        while let Some((number, line)) = lines.next() {
            let Some(base_name) = line.strip_prefix("base: ") else {
                golden.parse_line(line).map_err(|cause| FileError::at(path, number, cause))?;
                continue;
            };
            let missing_base = || FileError::at(path, number, format!("base.plans has no base named `{base_name}`"));
            let base = bases.get(base_name.trim()).ok_or_else(missing_base)?;
            let (mut numbers, mut edits) = (Vec::new(), Vec::new());
            while let Some((number, line)) = lines.next_if(|(_, line)| line.starts_with(['+', '-', '@'])) {
                let invalid_edit =
                    || FileError::at(path, number, "expected `+ ARGUMENT`, `- ARGUMENT` or `@ ARGUMENT`");
                edits.push(parse_edit(line).ok_or_else(invalid_edit)?);
                numbers.push(number);
            }
            let not_in_base =
                |index: usize| FileError::at(path, numbers[index], format!("`{base_name}` has no such argument"));
            for argument in base.apply_edits(&edits).map_err(not_in_base)? {
                golden.push_argument(argument).map_err(|cause| FileError::at(path, number, cause))?;
            }
        }
        super::record::mask_versions(&mut golden.plan);
        Ok(golden)
    }

    fn parse_line(&mut self, line: &str) -> Result<(), &'static str> {
        if line.starts_with([' ', '\t']) {
            return self.push_argument(line);
        }
        let (key, value) = line.split_once(": ").unwrap_or((line.trim_end_matches(':'), ""));
        match key {
            "command" => self.command = split_arguments(value).ok_or(BAD_QUOTES)?,
            "status" => self.plan.status = value.trim().parse().map_err(|_| "the status must be a number")?,
            "stderr" => self.plan.messages.push(Message::parse(value)),
            "stdout" => self.plan.stdout.extend([value, "\n"]),
            "job" => {
                let program = split_arguments(value).ok_or(BAD_QUOTES)?.join(" ");
                self.plan.jobs.push(Job { program, ..Job::default() });
            }
            _ => return Err("expected `command:`, `status:`, `stderr:`, `stdout:`, `job:`, `base:` or an argument"),
        }
        Ok(())
    }

    fn push_argument(&mut self, text: &str) -> Result<(), &'static str> {
        let job = self.plan.jobs.last_mut().ok_or("an argument comes before any `job:` line")?;
        job.args.extend(split_arguments(text).ok_or(BAD_QUOTES)?, Origin::Printed);
        Ok(())
    }

    /// The lines after the heading. A job for which `find_base` returns a base is written as edits.
    pub(super) fn format_lines<'a>(
        &self,
        find_base: impl Fn(&Job) -> Option<(&'a String, &'a BaseJob)>,
    ) -> Vec<String> {
        let mut lines =
            vec![format!("command: {}", join_arguments(&self.command)), format!("status: {}", self.plan.status)];
        lines.extend(self.plan.messages.iter().map(|message| format!("stderr: {message}")));
        lines.extend(self.plan.stdout.lines().map(|line| format!("stdout: {line}")));
        for job in &self.plan.jobs {
            lines.push(format!("job: {}", join_arguments(&[&job.program])));
            let arguments = format_arguments(job);
            match find_base(job) {
                Some((name, base)) => {
                    lines.push(format!("base: {name}"));
                    lines.extend(base.compute_edits(&arguments).iter().map(format_edit));
                }
                None => lines.extend(arguments.iter().map(|argument| format!("  {argument}"))),
            }
        }
        lines
    }

    pub(super) fn format_whole_lines(&self) -> Vec<String> {
        self.format_lines(|_| None)
    }
}

/// The whole plan, which is format version 1.
impl fmt::Display for Golden {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{HEADING}1\n{}", join_sections(&self.format_whole_lines(), "job: "))
    }
}

/// Joins `lines`, with an empty line before each one whose key is `section_key`.
pub fn join_sections(lines: &[String], section_key: &str) -> String {
    let format_line = |line: &String| {
        let untagged = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(&**line, |parts| parts.1);
        format!("{}{line}\n", if untagged.starts_with(section_key) { "\n" } else { "" })
    };
    lines.iter().map(format_line).collect()
}

/// One string for each option together with its values.
pub fn format_arguments(job: &Job) -> Vec<String> {
    compare::split_arguments(job).iter().map(|argument| join_arguments(argument)).collect()
}

fn format_edit(edit: &Edit) -> String {
    let format_reference = |sign: char, DefaultRef { line, occurrence }: &DefaultRef| match occurrence {
        1 => format!("{sign} {line}"),
        _ => format!("{sign}{occurrence} {line}"),
    };
    match edit {
        Edit::Add(line) => format!("+ {line}"),
        Edit::Remove(default) => format_reference('-', default),
        Edit::Anchor(Some(default)) => format_reference('@', default),
        Edit::Anchor(None) => "@".into(),
    }
}

fn parse_edit(text: &str) -> Option<Edit> {
    if text == "@" {
        return Some(Edit::Anchor(None));
    }
    let (marker, line) = text.split_once(' ')?;
    let ((sign, digits), line) = (marker.split_at(1), line.trim().to_owned());
    let occurrence = if digits.is_empty() { 1 } else { digits.parse().ok()? };
    match sign {
        "+" => digits.is_empty().then_some(Edit::Add(line)),
        "-" => Some(Edit::Remove(DefaultRef { line, occurrence })),
        _ => Some(Edit::Anchor(Some(DefaultRef { line, occurrence }))),
    }
}

pub fn join_arguments(arguments: &[impl AsRef<str>]) -> String {
    let quote = |argument: &str| {
        let needs_quotes =
            argument.is_empty() || argument.contains(|c: char| c == '"' || c.is_whitespace() || c.is_control());
        if needs_quotes { serde_json::Value::from(argument).to_string() } else { argument.to_owned() }
    };
    arguments.iter().map(|argument| quote(argument.as_ref())).collect::<Vec<_>>().join(" ")
}

fn split_arguments(line: &str) -> Option<Vec<String>> {
    let (mut arguments, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() {
        let length = if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
            arguments.push(strings.next()?.ok()?);
            strings.byte_offset()
        } else {
            let argument = rest.split(char::is_whitespace).next()?;
            arguments.push(argument.to_owned());
            argument.len()
        };
        rest = rest[length..].trim_start();
    }
    Some(arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_shares_its_line_with_its_value_alone() {
        let plan = Plan::parse("", " \"clang\" -cc1 -target-feature -sse -D \"A=b c\" -O2 -x c x.c\n", 0);
        let text = Golden { command: vec!["x.c".into()], plan }.to_string();
        assert!(text.ends_with("job: clang\n  -cc1\n  -target-feature -sse\n  -D \"A=b c\"\n  -O2\n  -x c\n  x.c\n"));
    }
}
