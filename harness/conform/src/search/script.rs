//! The RUN and CHECK lines of a test that fails for as long as a defect exists.

use std::collections::BTreeSet;

use compare::NormalizedPlan;
use plan::shell;
use runner::add_dry_run_flag;

/// Starts each FileCheck prefix. It is removed from a driver's text, which could otherwise become a directive.
const PREFIX_STEM: &str = "FINDING";
const MAX_CHECKED_TEXTS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct TestScript {
    commands: Vec<String>,
    checks: Vec<String>,
}

impl TestScript {
    /// The driver's command, as a RUN line spells it.
    pub fn format_clang_command(args: &[String]) -> String {
        let format_arg = |arg: &String| if arg.contains("%{sysroot:") { arg.clone() } else { Self::quote(arg) };
        format!("%clang {}", args.iter().map(format_arg).collect::<Vec<_>>().join(" "))
    }

    /// `text` as one argument of a RUN line.
    pub fn quote(text: &str) -> String {
        shell::quote(text).replace('%', "%%")
    }

    pub fn add_run_line(mut self, command: &str) -> Self {
        self.commands.push(command.to_owned());
        self
    }

    pub fn prepend_run_line(&mut self, command: &str) {
        self.commands.insert(0, command.to_owned());
    }

    pub fn append(mut self, other: &Self) -> Self {
        self.commands.extend(other.commands.iter().cloned());
        self.checks.extend(other.checks.iter().cloned());
        self
    }

    pub fn expect_success(args: &[String], is_success: bool) -> Self {
        let negation = if is_success { "" } else { "not " };
        Self::default().add_run_line(&format!("{negation}{}", Self::format_clang_command(args)))
    }

    /// The output of the command must have each text of `present`, and none of `absent`.
    pub fn expect_output(args: &[String], present: &[String], absent: &[String]) -> Self {
        Self::capture_output(args).add_checks("HAS", "-DAG", present).add_checks("LACKS", "-NOT", absent)
    }

    /// The output of the command must have `messages` in this order, and no diagnostic besides.
    pub fn expect_messages(args: &[String], messages: &[String]) -> Self {
        let mut script = Self::capture_output(args).add_checks("ORDER", "", messages);
        if let Some(command) = script.commands.last_mut().filter(|_| !messages.is_empty()) {
            command.push_str(" --implicit-check-not=warning: --implicit-check-not=error:");
        }
        script
    }

    /// The plan for `args` is `actual`, and should be `expected`. Of a path, only the file name is checked.
    pub fn expect_difference(args: &[String], actual: &NormalizedPlan, expected: &NormalizedPlan) -> Self {
        let quote = |arg: &String| match arg.rsplit_once('/') {
            _ if arg.contains("<tmp>") || arg.ends_with('>') => None,
            Some((_, name)) => Some(format!("/{name}\"")),
            None => Some(format!("\"{arg}\"")),
        };
        // Single arguments are the most readable. Longer runs also show a repetition or another order.
        let list_runs = |plan: &NormalizedPlan, length: usize| -> BTreeSet<String> {
            let runs = plan.jobs.iter().flat_map(|job| job[1..].windows(length));
            let runs = runs.filter(|run| run[1..].iter().all(|arg| !arg.contains('/')));
            runs.filter_map(|run| Some(run.iter().map(quote).collect::<Option<Vec<_>>>()?.join(" "))).collect()
        };
        let mut runs = (1..=4).map(|length| (list_runs(actual, length), list_runs(expected, length)));
        let (actual, expected) = runs.find(|(actual, expected)| actual != expected).unwrap_or_default();
        let subtract = |one: &BTreeSet<String>, other| -> Vec<_> {
            one.difference(other).take(MAX_CHECKED_TEXTS).cloned().collect()
        };
        Self::expect_output(&add_dry_run_flag(args), &subtract(&expected, &actual), &subtract(&actual, &expected))
    }

    fn capture_output(args: &[String]) -> Self {
        Self::default().add_run_line(&format!("{} > %t 2>&1 || true", Self::format_clang_command(args)))
    }

    fn add_checks(mut self, name: &str, suffix: &str, texts: &[String]) -> Self {
        let longest_safe_part = |text| str::split(text, PREFIX_STEM).max_by_key(|part| part.len()).unwrap_or_default();
        let format_check = |text| format!("{PREFIX_STEM}-{name}{suffix}{{LITERAL}}: {}", longest_safe_part(text));
        self.checks.extend(texts.iter().map(String::as_str).map(format_check));
        match texts {
            [] => self,
            _ => self.add_run_line(&format!("FileCheck %s --check-prefix={PREFIX_STEM}-{name} --input-file %t")),
        }
    }

    /// The test file. Whatever quotes a driver follows `END.`, where lit stops looking for its directives.
    pub fn format_file(&self, description: &[String]) -> String {
        let run_lines = self.commands.iter().map(|command| format!("RUN: {command}"));
        let description = description.iter().map(|line| line.replace(PREFIX_STEM, &PREFIX_STEM.to_lowercase()));
        let lines = run_lines.chain(["END.".into()]).chain(self.checks.iter().cloned()).chain([String::new()]);
        let format_line =
            |line: String| format!("// {}", line.replace(char::is_control, " ")).trim_end().to_owned() + "\n";
        lines.chain(description).map(format_line).collect()
    }
}
