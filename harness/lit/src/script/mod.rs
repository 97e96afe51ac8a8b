//! Reads the lines of a test that are directives of the runner: RUN, DEFINE, REQUIRES and the like.

mod condition;
mod conditional;
mod expand;
mod lint;
mod standard;
mod substitution;

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

pub use condition::{Condition, list_feature_tokens};
pub use expand::Expander;
pub use lint::{is_mentioned_in_commands, is_run_without_colon};
pub use standard::{list_driver_substitutions, list_path_substitutions};
pub use substitution::Substitution;

const MAX_TEST_SIZE: u64 = 256 << 20;

#[derive(Default)]
pub struct Script {
    pub steps: Vec<Step>,
    pub requires: Vec<Line>,
    pub unsupported: Vec<Line>,
    pub expected_failures: Vec<Line>,
    pub retries: Option<u32>,
    /// Lines that look like directives, and are not.
    pub lints: Vec<Line>,
}

/// Some text, and the line of the test on which it starts.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {number}: {text}")]
pub struct Line {
    pub number: usize,
    pub text: String,
}

pub struct Step {
    pub action: Action,
    pub line: Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Run,
    Define,
    Redefine,
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| compile(r"RUN:|XFAIL:|REQUIRES:|UNSUPPORTED:|ALLOW_RETRIES:|END\.|DEFINE:|REDEFINE:"));
static LINE_NUMBER: LazyLock<Regex> = LazyLock::new(|| compile(r"%\(line(?: *([-+]) *([0-9]{1,9}))?\)"));

pub fn read_test(path: &Path) -> std::io::Result<String> {
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_TEST_SIZE {
        return Err(std::io::Error::other("a test must be a regular file of at most 256 MiB"));
    }
    Ok(String::from_utf8(std::fs::read(path)?).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}

impl Line {
    pub fn with_text(&self, text: impl Into<String>) -> Line {
        Line { number: self.number, text: text.into() }
    }
}

impl Script {
    pub fn parse(text: &str) -> Result<Self, Line> {
        let mut script = Script::default();
        let (mut next_keyword, mut line_end) = (DIRECTIVE.find(text), 0);
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            line_end += line.len();
            let Some(found) = next_keyword.filter(|found| found.start() < line_end) else {
                let lint = lint::lint_line(line, |word| is_mentioned_in_commands(text, word));
                script.lints.extend(lint.map(|text| Line { number, text }));
                continue;
            };
            next_keyword = DIRECTIVE.find_at(text, line_end);
            let (keyword, rest) = (found.as_str(), &text[found.end()..line_end]);
            let line = Line { number, text: rest.trim_end().into() };
            if line.text.contains('\r') {
                script
                    .lints
                    .push(line.with_text("a bare carriage return does not end a line; save the file with LF or CRLF"));
            }
            match keyword {
                "RUN:" => script.add_step(Action::Run, line)?,
                "DEFINE:" => script.add_step(Action::Define, line)?,
                "REDEFINE:" => script.add_step(Action::Redefine, line)?,
                "REQUIRES:" => add_conditions(&mut script.requires, &line),
                "UNSUPPORTED:" => add_conditions(&mut script.unsupported, &line),
                "XFAIL:" => add_conditions(&mut script.expected_failures, &line),
                "ALLOW_RETRIES:" if script.retries.is_some() => {
                    return Err(line.with_text("Test has more than one ALLOW_RETRIES lines"));
                }
                "ALLOW_RETRIES:" => {
                    script.retries =
                        Some(rest.trim().parse().map_err(|_| line.with_text("ALLOW_RETRIES: needs a whole number"))?)
                }
                _ if line.text.is_empty() => break,
                _ => {}
            }
        }
        let lists = [&script.requires, &script.unsupported, &script.expected_failures];
        let last_lines =
            lists.into_iter().filter_map(|list| list.last()).chain(script.steps.last().map(|step| &step.line));
        if let Some(line) = { last_lines }.find(|line| line.text.ends_with('\\')) {
            return Err(
                line.with_text("Test has an unterminated directive: it ends with '\\' and nothing continues it")
            );
        }
        for Step { line, .. } in script.steps.iter().filter(|step| step.action != Action::Run) {
            expand::parse_definition(&line.text).map_err(|cause| line.with_text(cause))?;
        }
        Ok(script)
    }

    fn add_step(&mut self, action: Action, mut line: Line) -> Result<(), Line> {
        let number = |found: &Captures| {
            let offset = found.get(2).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0i64);
            (line.number as i64 + if found.get(1).is_some_and(|sign| sign.as_str() == "-") { -offset } else { offset })
                .to_string()
        };
        if line.text.contains("%(line") {
            line.text = LINE_NUMBER.replace_all(&line.text, number).into_owned();
        }
        let Some(open) = self.steps.last_mut().filter(|step| step.line.text.ends_with('\\')) else {
            self.steps.push(Step { action, line });
            return Ok(());
        };
        if open.action != action {
            return Err(open
                .line
                .with_text(format!("this ends with '\\', and line {} is another kind of directive", line.number)));
        }
        if action != Action::Run && line.text.is_empty() {
            return Err(line.with_text("Substitution's continuation is empty"));
        }
        let text = &mut open.line.text;
        text.pop();
        if action != Action::Run {
            text.truncate(text.trim_end().len());
            line.text = format!(" {}", line.text.trim_start());
        }
        text.push_str(&line.text);
        Ok(())
    }
}

fn add_conditions(list: &mut Vec<Line>, line: &Line) {
    let mut parts = line.text.split(',').map(str::trim).filter(|part| !part.is_empty());
    if let Some(open) = list.last_mut().filter(|last| last.text.ends_with('\\')) {
        open.text.pop();
        open.text.extend(parts.next());
    }
    list.extend(parts.map(|part| line.with_text(part)));
}
