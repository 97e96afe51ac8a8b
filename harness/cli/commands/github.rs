//! `drivecheck github`: the steps of the GitHub Action.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use conform::github::{self, CommentOutcome};
use report::{Detail, Document, Format, Severity};

use crate::arguments::REPORT_DIRECTORY_VARIABLE;
use crate::exit::Exit;

/// Run a command in GitHub Actions, and publish its report
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Run a drivecheck command with a timeout, save its report in every format, and write the job summary
    Run(RunArguments),
    /// Create or update one comment on the pull request that started the workflow
    Comment(CommentArguments),
}

#[derive(clap::Args)]
struct RunArguments {
    /// Where report.md, report.html, report.json and report.xml are written
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Exit with 0 when the command has findings
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    allow_findings: Option<bool>,
    /// Stop the command after this long
    #[arg(long, value_name = "MINUTES", default_value_t = 30.0)]
    timeout_minutes: f64,
    /// The arguments of drivecheck, as one string in a shell's quoting
    args: String,
}

#[derive(clap::Args)]
struct CommentArguments {
    /// Identifies the comment, so that a later run updates it
    #[arg(long, value_name = "NAME")]
    name: String,
    /// The address of the full report, which the comment links to
    #[arg(long, value_name = "URL", default_value = "")]
    link: String,
    /// A report in Markdown
    report: PathBuf,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self.action {
            Action::Run(arguments) => arguments.run(),
            Action::Comment(arguments) => arguments.run(),
        }
    }
}

impl RunArguments {
    fn run(self) -> anyhow::Result<Exit> {
        let args = shlex::split(&self.args).context("a quote in the arguments is never closed")?;
        let timeout = Duration::try_from_secs_f64(self.timeout_minutes * 60.0).context("invalid --timeout-minutes")?;
        let markdown_path = self.out.join("report.md");
        // A command that fails before it has a report must not leave an older report to be published.
        write_incomplete_report(
            &markdown_path,
            "The command could not do its job; the log of the step has the cause.",
        )?;
        let command = duct::cmd(std::env::current_exe()?, args).env(REPORT_DIRECTORY_VARIABLE, &self.out);
        let child = command.unchecked().start()?;
        let status = child.wait_timeout(timeout)?.and_then(|output| output.status.code());
        if child.try_wait()?.is_none() {
            child.kill()?;
            let message = format!("The command timed out after {} minutes.", self.timeout_minutes);
            eprintln!("drivecheck: error: {message}");
            write_incomplete_report(&markdown_path, &message)?;
        }
        if let Some(summary_path) = std::env::var_os("GITHUB_STEP_SUMMARY") {
            let mut summary = std::fs::File::options().append(true).create(true).open(summary_path)?;
            writeln!(summary, "{}", fs::read_text(&markdown_path)?)?;
        }
        Ok(match status {
            Some(0) => Exit::Clean,
            Some(1) if self.allow_findings == Some(true) => Exit::Clean,
            Some(1) => Exit::Findings,
            _ => Exit::Incomplete,
        })
    }
}

fn write_incomplete_report(path: &Path, summary: &str) -> Result<(), fs::FileError> {
    let document = Document {
        title: "drivecheck".into(),
        summary: summary.into(),
        severity: Severity::Incomplete,
        ..Document::default()
    };
    fs::replace_file(path, document.render(Format::Markdown, Detail::Full))
}

impl CommentArguments {
    fn run(self) -> anyhow::Result<Exit> {
        let event_path = std::env::var_os("GITHUB_EVENT_PATH");
        let event_path = event_path.context("GITHUB_EVENT_PATH is not set; this command runs in GitHub Actions")?;
        let mut body = fs::read_text(&self.report)?;
        if !self.link.is_empty() {
            body += &format!("\n[The full report]({})\n", self.link);
        }
        let message = match github::publish_comment(event_path.as_ref(), &self.name, &body)? {
            CommentOutcome::Created => "Created the comment.",
            CommentOutcome::Updated => "Updated the comment.",
            CommentOutcome::NoPullRequest => "No comment: the workflow was not started by a pull request.",
            CommentOutcome::ReadOnlyToken => "No comment: this pull request's token is read-only. See the job summary.",
        };
        writeln!(std::io::stdout(), "{message}")?;
        Ok(Exit::Clean)
    }
}
