//! Reads a plan back from the text that `-###` prints.

use std::borrow::Cow;

use crate::{ArgList, Diagnostic, Job, Message, Origin, Plan, Severity};

impl Plan {
    /// Any text is a plan: a line that is neither a job nor a diagnostic is kept as a message.
    pub fn parse(stdout: &str, stderr: &str, status: i32) -> Self {
        let mut plan = Plan { stdout: stdout.to_owned(), status, ..Plan::default() };
        let (mut rest, mut in_process) = (stderr, false);
        while !rest.is_empty() {
            if let Some((program, line, after)) = job(rest) {
                plan.jobs.push(Job {
                    program,
                    program_origin: Origin::Printed,
                    args: line,
                    in_process: std::mem::take(&mut in_process),
                });
                rest = after;
                continue;
            }
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            match line.trim_end_matches('\r') {
                " (in-process)" => in_process = true,
                line => plan.messages.push(Message::parse(line)),
            }
            rest = after;
        }
        plan
    }
}

impl Message {
    /// Reads one line, without the colors that `-fcolor-diagnostics` gives it.
    pub fn parse(line: &str) -> Self {
        let line = without_colors(line);
        let diagnostic = |program: &str, rest: &str| {
            Severity::ALL.into_iter().find_map(|severity| {
                let text = rest.strip_prefix(severity.name())?.strip_prefix(": ")?.to_owned();
                Some(Diagnostic { program: program.to_owned(), severity, text })
            })
        };
        diagnostic("", &line)
            .or_else(|| line.split_once(": ").and_then(|(program, rest)| diagnostic(program, rest)))
            .map_or_else(|| Self::Text(line.into_owned()), Self::Diagnostic)
    }
}

/// The job at the start of `text`, and the text after it. A quoted argument may hold line breaks.
fn job(text: &str) -> Option<(String, ArgList, &str)> {
    let (program, mut rest) = quoted(text.strip_prefix(" \"")?)?;
    let mut line = ArgList::with_capacity(96);
    while let Some(start) = rest.strip_prefix(' ') {
        let argument;
        (argument, rest) = match start.strip_prefix('"') {
            Some(inside) => quoted(inside)?,
            None => {
                let (argument, after) = start.split_at(start.find([' ', '\r', '\n']).unwrap_or(start.len()));
                (argument.to_owned(), after)
            }
        };
        if !argument.is_empty() || start.starts_with('"') {
            line.push(argument, Origin::Printed);
        }
    }
    let rest = rest.strip_prefix('\r').unwrap_or(rest);
    Some((program, line, if rest.is_empty() { rest } else { rest.strip_prefix('\n')? }))
}

/// The argument that ends at the next bare quote, and the text after that quote.
fn quoted(mut text: &str) -> Option<(String, &str)> {
    let mut argument = String::new();
    loop {
        let stop = text.bytes().position(|byte| matches!(byte, b'"' | b'\\'))?;
        argument.push_str(&text[..stop]);
        let mut after = text[stop + 1..].chars();
        if text.as_bytes()[stop] == b'"' {
            return Some((argument, after.as_str()));
        }
        argument.push(after.next()?);
        text = after.as_str();
    }
}

fn without_colors(line: &str) -> Cow<'_, str> {
    let Some((start, rest)) = line.split_once("\x1b[") else { return line.into() };
    let pieces = rest.split("\x1b[").map(|piece| piece.split_once('m').map_or(piece, |(_, text)| text));
    std::iter::once(start).chain(pieces).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn check(stderr: &str, jobs: &[&[&str]], messages: &[&str]) {
        let plan = Plan::parse("", stderr, 0);
        let found: Vec<Vec<_>> =
            plan.jobs.iter().map(|job| std::iter::once(&*job.program).chain(job.args.texts()).collect()).collect();
        assert_eq!(found, jobs);
        assert_eq!(plan.messages.iter().map(Message::to_string).collect::<Vec<_>>(), messages);
    }

    #[test]
    fn jobs_are_distinguished_from_messages() {
        check("Target: x\r\n (in-process)\r\n \"cc\" \"-c\" \"\"\r\n", &[&["cc", "-c", ""]], &["Target: x"]);
        check(" \"ld\" -o \"a b\"", &[&["ld", "-o", "a b"]], &[]);
    }

    #[test]
    fn a_job_that_is_cut_short_is_only_text() {
        check(" \"cc\" \"-c", &[], &[" \"cc\" \"-c"]);
    }

    #[test]
    fn a_colored_diagnostic_is_a_diagnostic() {
        let message = Message::parse("clang: \x1b[0;1;31merror: \x1b[0m\x1b[1mno: such\x1b[0m");
        let expected = Diagnostic { program: "clang".into(), severity: Severity::Error, text: "no: such".into() };
        assert_eq!(message, Message::Diagnostic(expected));
    }

    proptest! {
        #[test]
        fn a_printed_job_reads_back(arguments in prop::collection::vec("[a é\"\\\\$\n]{0,6}", 0..6), in_process: bool) {
            let mut line = ArgList::default();
            line.extend(arguments, Origin::Printed);
            let plan = Plan { jobs: vec![Job { program: "c c".into(), args: line, in_process, ..Job::default() }], ..Plan::default() };
            prop_assert_eq!(Plan::parse("", &plan.stderr(), 0), plan);
        }
    }
}
