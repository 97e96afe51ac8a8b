//! Prints each test's result as it comes.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write as _};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lit::results::Finished;

use super::flags::{Output, OutputLevel};

pub struct Progress {
    bar: ProgressBar,
    verdicts: OutputLevel,
    logs: OutputLevel,
    quiet: bool,
    total: usize,
    pub failure_count: usize,
}

impl Progress {
    pub fn new(flags: &Output, total: usize) -> Self {
        let has_bar = io::stdout().is_terminal() && !flags.no_progress_bar && !flags.quiet;
        let refresh_rate = flags.min_output_interval.map_or(20.0, f64::recip).clamp(1.0, 20.0) as u8;
        let target =
            if has_bar { ProgressDrawTarget::stdout_with_hz(refresh_rate) } else { ProgressDrawTarget::hidden() };
        let style = ProgressStyle::with_template("{bar:30.green} {pos}/{len}, {eta} left {wide_msg:.red}");
        let bar = ProgressBar::with_draw_target(Some(total as u64), target);
        bar.set_style(style.expect("the template is a constant"));
        let logs = flags.test_output.unwrap_or(match flags {
            Output { show_all: true, .. } => OutputLevel::All,
            Output { quiet: true, verbose: 0, .. } => OutputLevel::Off,
            _ => OutputLevel::Failed,
        });
        let default_level =
            if has_bar || flags.quiet || flags.succinct { OutputLevel::Failed } else { OutputLevel::All };
        let verdicts = flags.print_result_after.unwrap_or(default_level.max(logs));
        Progress {
            bar,
            verdicts,
            logs: logs.min(verdicts),
            quiet: flags.quiet || flags.diagnostic_level.as_deref() == Some("error"),
            total,
            failure_count: 0,
        }
    }

    pub fn show(&mut self, finished: &Finished) -> io::Result<()> {
        let Finished { test, result } = finished;
        let level = match result.attempt_count {
            _ if result.verdict.is_failure() => OutputLevel::Failed,
            2.. => OutputLevel::FailedOrFlaky,
            _ => OutputLevel::All,
        };
        self.bar.inc(1);
        if result.verdict.is_failure() {
            self.failure_count += 1;
            self.bar.set_message(format!("{} failed", self.failure_count));
        }
        let mut text = String::new();
        if self.verdicts >= level {
            let (code, number) = (&result.code().name, self.bar.position());
            let attempts = (result.attempt_count > 1)
                .then(|| format!(", {} of {} attempts", result.attempt_count, result.max_attempts));
            let _ =
                writeln!(text, "{code}: {} ({number} of {}{})", test.name(), self.total, attempts.unwrap_or_default());
            text += &finished.format_details(self.logs >= level);
        }
        let warnings = result.warnings.iter().filter(|_| !self.quiet);
        let warnings: String = warnings.map(|warning| format!("warning: {}: {warning}\n", test.name())).collect();
        if text.is_empty() && warnings.is_empty() {
            return Ok(());
        }
        self.bar.suspend(|| io::stdout().write_all(text.as_bytes()).and(io::stderr().write_all(warnings.as_bytes())))
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
    }
}
