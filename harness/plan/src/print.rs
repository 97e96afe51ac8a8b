//! Writes a plan as `-###` does.

use std::fmt;

use crate::{Diagnostic, Job, Message, Plan, Severity};

impl Plan {
    /// The messages, one a line.
    pub fn messages_text(&self) -> String {
        let print = |message: &Message| match message {
            Message::Diagnostic(diagnostic) if self.colored => in_color(diagnostic),
            _ => format!("{message}\n"),
        };
        self.messages.iter().map(print).collect()
    }

    /// All that `-###` writes to standard error: the messages, then the jobs.
    pub fn stderr(&self) -> String {
        let mut text = self.messages_text();
        for job in &self.jobs {
            job.print(&mut text, true);
        }
        text
    }
}

impl Job {
    /// Appends the job's line. `-###` quotes every argument; `-v` quotes only those that need it.
    pub fn print(&self, out: &mut String, quote_all: bool) {
        if self.in_process {
            out.push_str(" (in-process)\n");
        }
        print_argument(out, &self.program, true);
        for text in self.args.texts() {
            print_argument(out, text, quote_all);
        }
        out.push('\n');
    }
}

fn in_color(Diagnostic { program, severity, text }: &Diagnostic) -> String {
    let (color, weight) = match severity {
        Severity::Note => (36, ""),
        Severity::Remark => (34, "\x1b[1m"),
        Severity::Warning => (35, "\x1b[1m"),
        Severity::Error | Severity::Fatal => (31, "\x1b[1m"),
    };
    format!("{program}: \x1b[0;1;{color}m{}: \x1b[0m{weight}{text}\x1b[0m\n", severity.name())
}

fn print_argument(out: &mut String, argument: &str, quote: bool) {
    out.push(' ');
    if !quote && !argument.contains([' ', '"', '\\', '$']) {
        out.push_str(argument);
        return;
    }
    out.push('"');
    let mut written = 0;
    for (index, _) in argument.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'"' | b'\\' | b'$')) {
        out.push_str(&argument[written..index]);
        out.push('\\');
        written = index;
    }
    out.push_str(&argument[written..]);
    out.push('"');
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Diagnostic(diagnostic) => {
                if !diagnostic.program.is_empty() {
                    write!(out, "{}: ", diagnostic.program)?;
                }
                write!(out, "{}: {}", diagnostic.severity.name(), diagnostic.text)
            }
        }
    }
}
