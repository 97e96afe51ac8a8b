//! Runs a pipeline. Adjacent programs run concurrently; a built-in command takes its whole input from memory.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use process::{Command, Launcher, Outcome, Sink, Status};

use super::parse::SimpleCommand;
use super::prefixes::Resolved;
use super::redirect::Redirections;
use super::{AbortReason, SURVIVORS_WARNING, Shell};
use crate::tools;

const REFUSAL_STATUS: i32 = 69;
const REFUSAL_PREFIX: &str = "refcc: not modelled:";

struct Stage<'a> {
    simple: &'a SimpleCommand,
    words: &'a [OsString],
    resolved: Resolved<'a>,
    /// Whether it is connected by an operating system pipe to a neighbor for which the same holds.
    can_stream: bool,
}

impl Shell<'_> {
    pub(super) fn run_pipeline(&mut self, pipeline: &[SimpleCommand]) -> Result<bool, AbortReason> {
        self.transcript.start_pipeline(&self.working_directory);
        let expanded: Result<Vec<_>, _> =
            pipeline.iter().map(|simple| simple.expand(&self.working_directory)).collect();
        let expanded = expanded.map_err(AbortReason::ShellError)?;
        let mut stages = Vec::new();
        for (simple, words) in pipeline.iter().zip(&expanded) {
            let resolved = self.resolve_prefixes(words).map_err(AbortReason::ShellError)?;
            if resolved.words.is_empty() && stages.len() + 1 < pipeline.len() {
                self.transcript.add_line_lint(super::compatibility::BARE_ENV_LINT);
                return Ok(true);
            }
            let can_stream = pipeline.len() > 1 && !self.may_run_in_process(&resolved) && !self.may_refuse(words);
            stages.push(Stage { simple, words, resolved, can_stream });
        }
        let (mut piped, mut succeeded, mut remaining_count) = (Vec::new(), true, stages.len());
        for group in stages.chunk_by(|left, right| left.can_stream && right.can_stream) {
            let results = self.run_stages(group, std::mem::take(&mut piped));
            if results.is_err() {
                self.record_stage(&group[0]);
            }
            for (stage, (outcome, redirections)) in group.iter().zip(results?) {
                remaining_count -= 1;
                self.record_stage(stage);
                self.check_for_abort(&outcome, &redirections)?;
                let is_expected = stage.resolved.is_expected(&outcome.status);
                self.transcript.end_command(&outcome, is_expected, remaining_count == 0);
                succeeded = is_expected && (succeeded || !self.pipefail);
                piped = outcome.stdout;
            }
        }
        Ok(succeeded)
    }

    fn record_stage(&mut self, stage: &Stage) {
        self.transcript.start_command(stage.words, stage.simple.redirects.iter().map(ToString::to_string));
    }

    /// Whether the command may run the reference driver, whose output must be captured to detect a refusal.
    fn may_refuse(&self, words: &[OsString]) -> bool {
        let is_mentioned = |name: &str| words.iter().any(|word| word.to_string_lossy().contains(name));
        let driver = &self.driver.command;
        is_mentioned("refcc") || (!driver.is_empty() && driver.iter().all(|argument| is_mentioned(argument)))
    }

    fn run_stages(
        &mut self,
        stages: &[Stage],
        mut stdin: Vec<u8>,
    ) -> Result<Vec<(Outcome, Redirections)>, AbortReason> {
        let create_io_abort = if self.lit.is_some() { AbortReason::Unresolved } else { AbortReason::ShellError };
        let (mut commands, mut all_redirections) = (Vec::new(), Vec::new());
        for stage in stages {
            let mut redirections =
                Redirections::open(&stage.simple.redirects, &self.working_directory, std::mem::take(&mut stdin))
                    .map_err(create_io_abort)?;
            if !stage.can_stream
                && let Some(output) = self.run_in_process(&stage.resolved, &mut redirections)?
            {
                let outcome = redirections.write_output(output);
                let outcome = outcome.map_err(|error| create_io_abort(format!("cannot write the output: {error}")))?;
                return Ok(vec![(outcome, redirections)]);
            }
            let command = self.create_command(&stage.resolved, &mut redirections);
            let driver = self.driver.command.iter().map(String::as_str);
            if let Some(driver_commands) = &mut self.dry_run_commands
                && stage.resolved.words.iter().take(driver.len()).eq(driver)
            {
                driver_commands.push(command);
                return Ok(vec![(Outcome::from(Status::Exited(0)), redirections)]);
            }
            commands.push(command);
            all_redirections.push(redirections);
        }
        let outcomes = run_concurrently(self.launcher, commands);
        let outcomes = outcomes.map_err(|error| AbortReason::Unresolved(format!("cannot create a pipe: {error}")))?;
        Ok(outcomes.into_iter().zip(all_redirections).collect())
    }

    fn check_for_abort(&mut self, outcome: &Outcome, redirections: &Redirections) -> Result<(), AbortReason> {
        if outcome.left_children && self.lit.is_none() {
            self.transcript.add_warning(SURVIVORS_WARNING);
        }
        if let Some(feature) = find_refusal(outcome, redirections) {
            return Err(AbortReason::Refused(feature));
        }
        let reason = match &outcome.status {
            Status::NotStarted(cause) => return Err(AbortReason::ShellError(cause.clone())),
            Status::TimedOut => AbortReason::TimedOut,
            Status::OutputLimitExceeded => AbortReason::OutputLimitExceeded,
            Status::Interrupted => AbortReason::Interrupted,
            _ if self.launcher.is_interrupted() => AbortReason::Interrupted,
            _ if self.deadline.is_some_and(|deadline| Instant::now() > deadline) => AbortReason::TimedOut,
            Status::Exited(_) | Status::Signalled(_) => return Ok(()),
        };
        self.transcript.end_command(outcome, false, true);
        Err(reason)
    }
}

/// Connects each command's piped output to the next one's input, and runs them all.
///
/// lit discards the output that a command's successor leaves unread, so the writer gets no `SIGPIPE`. So does this, up
/// to the output limit. A writer that exceeds it, such as `yes`, is stopped and counts as successful.
fn run_concurrently(launcher: &Launcher, mut commands: Vec<Command>) -> io::Result<Vec<Outcome>> {
    if let [command] = &commands[..] {
        return Ok(vec![launcher.run(command)]);
    }
    let mut input_pipes = vec![None];
    for index in 1..commands.len() {
        let (reader, writer) = io::pipe()?;
        let [reader, writer] = [OwnedFd::from(reader), writer.into()].map(|end| Arc::new(File::from(end)));
        let Command { stdout, stderr, .. } = &mut commands[index - 1];
        for sink in [stdout, stderr].into_iter().filter(|sink| matches!(sink, Sink::Stdout)) {
            *sink = Sink::File(writer.clone());
        }
        commands[index].stdin_file.get_or_insert_with(|| reader.clone());
        input_pipes.push(Some(reader));
    }
    let is_input_closed: Arc<[AtomicBool]> = (0..=commands.len()).map(|_| AtomicBool::new(false)).collect();
    let run_stage = |index: usize, command: Command, input_pipe: Option<Arc<File>>| {
        let mut outcome = launcher.run(&command);
        if let Some(pipe) = input_pipe {
            let (is_input_closed, limit) = (is_input_closed.clone(), command.output_limit as u64);
            // Detached, since a daemon can keep the pipe open indefinitely.
            std::thread::spawn(move || {
                let discarded = io::copy(&mut (&*pipe).take(limit), &mut io::sink());
                is_input_closed[index].store(discarded.is_ok_and(|count| count == limit), Ordering::SeqCst);
            });
        }
        if is_input_closed[index + 1].load(Ordering::SeqCst) && outcome.status.is_broken_pipe() {
            outcome.status = Status::Exited(0);
        }
        outcome
    };
    Ok(std::thread::scope(|scope| {
        let stages = commands.into_iter().zip(input_pipes).enumerate();
        let threads: Vec<_> =
            stages.map(|(index, (command, pipe))| scope.spawn(move || run_stage(index, command, pipe))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    }))
}

/// The message is looked for under any status, since a script around the driver may have changed it.
fn find_refusal(outcome: &Outcome, redirections: &Redirections) -> Option<String> {
    let find_message = |output: &[u8]| {
        let mut offsets = memchr::memmem::find_iter(output, REFUSAL_PREFIX);
        let offset = offsets.find(|offset| *offset == 0 || output[offset - 1] == b'\n')?;
        Some(String::from_utf8_lossy(&output[offset + REFUSAL_PREFIX.len()..]).lines().next()?.trim().to_owned())
    };
    let find_in_file = || {
        let path = redirections.stderr_path.as_ref().filter(|_| outcome.status == Status::Exited(REFUSAL_STATUS))?;
        if path.is_file() {
            find_message(&tools::read_file(path).ok()?)
        } else {
            Some(format!("the reason went to {}", path.display()))
        }
    };
    find_message(&outcome.stderr).or_else(|| find_message(&outcome.stdout)).or_else(find_in_file)
}
