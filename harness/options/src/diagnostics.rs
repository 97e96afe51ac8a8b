//! Collects what the driver says, under the user's warning flags.

use std::cell::{Cell, RefCell};
use std::fmt::Display;

use plan::{Diagnostic, Message, Refusal, Severity};

use crate::{Arg, Args, Opt, Warning};

/// The messages of one run, in order, and the first refusal if there was one.
#[derive(Debug, Default)]
pub struct Diagnostics {
    program: String,
    /// The values of the `-W` flags, in order.
    flags: Vec<String>,
    silenced: bool,
    hide_option: bool,
    messages: RefCell<Vec<Message>>,
    errors: Cell<usize>,
    has_warned: Cell<bool>,
    fatal: Cell<bool>,
    /// A note is dropped with the diagnostic that it belongs to.
    last_dropped: Cell<bool>,
    refusal: RefCell<Option<Refusal>>,
}

impl Diagnostics {
    pub fn new(program: impl Into<String>) -> Self {
        Self { program: program.into(), ..Self::default() }
    }

    pub fn program(&self) -> &str {
        &self.program
    }

    /// From here on, obeys the warning flags among `args`. It does not claim them.
    pub fn follow(&mut self, args: &Args) {
        let flags = args.peek_all(Opt::W_Group).map(|arg| match arg.opt() {
            Opt::W_Joined => arg.value().to_owned(),
            other => other.name()[1..].trim_end_matches(['=', '-']).to_owned(),
        });
        self.flags = flags.collect();
        self.silenced = args.peek_has(Opt::w);
        self.hide_option = !args.peek_flag(Opt::fdiagnostics_show_option, Opt::fno_diagnostics_show_option, true).value;
    }

    /// Whether `warning` would be shown, for checks that cost a probe.
    pub fn is_enabled(&self, warning: Warning) -> bool {
        self.severity(warning).is_some()
    }

    pub fn error(&self, text: impl Into<String>) {
        self.report(self.error_severity(None), text.into());
    }

    /// An error that clang does not repeat when it comes upon its origin again.
    pub fn error_once(&self, text: String) {
        let is_specified =
            |message: &Message| matches!(message, Message::Diagnostic(driver_output) if driver_output.text == text);
        if !self.messages.borrow().iter().any(is_specified) {
            self.error(text);
        }
    }

    pub fn warn(&self, warning: Warning, text: impl Into<String>) {
        let mut text = text.into();
        self.has_warned.set(true);
        let Some(severity) = self.severity(warning) else {
            self.last_dropped.set(true);
            return;
        };
        let promoted = severity > Severity::Warning && !warning.is_error_by_default();
        let name = warning.names().first().map(|name| format!("-W{name}"));
        let suffix: Vec<_> = promoted.then(|| "-Werror".to_owned()).into_iter().chain(name).collect();
        if !self.hide_option && !suffix.is_empty() {
            text = format!("{text} [{}]", suffix.join(","));
        }
        self.report(severity, text);
    }

    pub fn note(&self, text: impl Into<String>) {
        if !self.last_dropped.get() {
            self.push(Severity::Note, text.into());
        }
    }

    /// A line of standard error that is not a diagnostic.
    pub fn text(&self, job_args: impl Into<String>) {
        self.messages.borrow_mut().push(Message::Text(job_args.into()));
    }

    /// Gives up on this command. Planning may go on, but its result is dropped.
    pub fn refuse(&self, what: impl Into<String>) {
        self.refusal.borrow_mut().get_or_insert_with(|| Refusal::new(what));
    }

    /// Whether there has been no error and no warning, not even one that is turned off.
    pub fn is_silent(&self) -> bool {
        !self.has_warned.get() && !self.has_errors()
    }

    pub fn has_errors(&self) -> bool {
        self.errors.get() > 0
    }

    pub fn error_count(&self) -> usize {
        self.errors.get()
    }

    /// Takes the messages, unless something was refused.
    pub fn finish(&self) -> Result<Vec<Message>, Refusal> {
        self.refusal.take().map_or_else(|| Ok(self.messages.take()), Err)
    }

    fn report(&self, severity: Severity, text: String) {
        self.last_dropped.set(self.fatal.get());
        self.errors.set(self.errors.get() + usize::from(severity >= Severity::Error));
        if !self.fatal.get() {
            self.fatal.set(severity == Severity::Fatal);
            self.push(severity, text);
        }
    }

    fn push(&self, severity: Severity, text: String) {
        let diagnostic = Diagnostic { program: self.program.clone(), severity, text };
        self.messages.borrow_mut().push(Message::Diagnostic(diagnostic));
    }

    /// The last of `-W{switch}` and `-Wno-{switch}`, either of them alone or naming a group of `warning`.
    fn switch(&self, switch: &str, warning: Option<Warning>) -> Option<bool> {
        self.flags.iter().rev().find_map(|flag| {
            let (on, flag) = flag.strip_prefix("no-").map_or((true, flag.as_str()), |flag| (false, flag));
            let applies = match (flag.strip_prefix(switch)?, warning) {
                (rest, None) => rest.is_empty(),
                (rest, Some(warning)) => warning.names().contains(&rest),
            };
            applies.then_some(on)
        })
    }

    fn error_severity(&self, warning: Option<Warning>) -> Severity {
        let named = warning.and_then(|warning| self.switch("fatal-errors=", Some(warning)));
        if named.or_else(|| self.switch("fatal-errors", None)) == Some(true) {
            Severity::Fatal
        } else {
            Severity::Error
        }
    }

    fn severity(&self, warning: Warning) -> Option<Severity> {
        let everything = self.switch("everything", None);
        let mut enabled = everything.unwrap_or(!warning.is_off_by_default());
        let (mut error, mut never_error) =
            (warning.is_error_by_default(), warning == Warning::ObjectSizeWithoutOptimization);
        let names = |name: Option<&str>| name.is_some_and(|name| warning.names().contains(&name));
        for flag in &self.flags {
            if names(Some(flag)) {
                enabled = true;
            } else if names(flag.strip_prefix("no-")) {
                (enabled, error) = (false, false);
            } else if names(flag.strip_prefix("error=").or(flag.strip_prefix("fatal-errors="))) {
                (enabled, error) = (true, true);
            } else if names(flag.strip_prefix("no-error=")) {
                (error, never_error) = (false, true);
            }
        }
        if !enabled || (self.silenced && !(error && warning.is_error_by_default())) {
            return None;
        }
        let error = error || (!never_error && self.switch("error", None) == Some(true));
        Some(if error { self.error_severity(Some(warning)) } else { Severity::Warning })
    }
}

/// The messages that many parts of the driver share.
impl Diagnostics {
    /// `what` is usually an `Arg`, or its `spelling()`.
    pub fn report_unsupported_for_target(&self, what: impl Display, target: impl Display) {
        self.error(format!("unsupported option '{what}' for target '{target}'"));
    }

    pub fn report_ignored_for_target(&self, what: impl Display, target: impl Display) {
        let text = format!("ignoring '{what}' option as it is not currently supported for target '{target}'");
        self.warn(Warning::OptionIgnored, text);
    }

    pub fn report_unsupported_argument(&self, arg: &Arg, value: impl Display) {
        self.error(format!("unsupported argument '{value}' to option '{}'", arg.spelling()));
    }

    pub fn report_unsupported_argument_for_target(&self, arg: &Arg, value: impl Display, target: impl Display) {
        self.error(format!("unsupported argument '{value}' to option '{}' for target '{target}'", arg.spelling()));
    }

    pub fn report_invalid_value(&self, what: impl Display, value: impl Display) {
        self.error(format!("invalid value '{value}' in '{what}'"));
    }

    pub fn report_invalid_integer(&self, what: impl Display, value: impl Display) {
        self.error(format!("invalid integral value '{value}' in '{what}'"));
    }

    pub fn report_invalid_argument_to(&self, arg: &Arg, value: impl Display) {
        self.error(format!("invalid argument '{value}' to -{}", arg.opt().name()));
    }

    pub fn report_not_allowed_with(&self, what: impl Display, other: impl Display) {
        self.error(format!("invalid argument '{what}' not allowed with '{other}'"));
    }

    pub fn report_only_allowed_with(&self, what: impl Display, other: impl Display) {
        self.error(format!("invalid argument '{what}' only allowed with '{other}'"));
    }

    pub fn report_clang_unsupported(&self, what: impl Display) {
        self.error(format!("the clang compiler does not support '{what}'"));
    }

    pub fn report_no_such_file(&self, path: impl Display) {
        self.error(format!("no such file or directory: '{path}'"));
    }

    pub fn report_unused(&self, what: impl Display) {
        self.warn(Warning::UnusedCommandLineArgument, format!("argument unused during compilation: '{what}'"));
    }

    pub fn report_overriding(&self, earlier: impl Display, later: impl Display) {
        self.warn(Warning::OverridingOption, format!("overriding '{earlier}' option with '{later}'"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Visibility, parse};

    fn check(flags: &str, expected: &str) {
        let arguments: Vec<_> = flags.split(' ').collect();
        let mut diagnostics = Diagnostics::new("clang");
        diagnostics.follow(&parse(&arguments, Visibility::Clang, 0).args.into_iter().collect());
        diagnostics.warn(Warning::DeprecatedOfast, "x");
        let driver_output: String = diagnostics.finish().unwrap().iter().map(ToString::to_string).collect();
        assert_eq!(driver_output, expected, "{flags}");
    }

    #[test]
    fn warning_flags_silence_and_promote() {
        check("", "clang: warning: x [-Wdeprecated-ofast]");
        check("-Wno-deprecated", "");
        check("-Werror -w", "");
        check("-Werror", "clang: error: x [-Werror,-Wdeprecated-ofast]");
        check("-Wno-error=deprecated -Werror", "clang: warning: x [-Wdeprecated-ofast]");
        check("-Werror -Wfatal-errors", "clang: fatal error: x [-Werror,-Wdeprecated-ofast]");
    }
}
