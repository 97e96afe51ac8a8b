//! Waits for a program, enforces its limits, and kills its process group afterwards.

use std::io;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};

use super::{Child, Streams};
use crate::{Command, Launcher, Outcome, Status};

/// The interval between checks of a silent child's status and timeout.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long a killed child may take to exit.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

impl Launcher {
    pub(crate) fn supervise(
        &self,
        command: &Command,
        child: &mut dyn Child,
        mut streams: Streams,
    ) -> io::Result<Outcome> {
        let group = child.id();
        let mut exit_status = None;
        let result = self.wait_for_completion(command, child, &mut streams, &mut exit_status);
        let has_completed = matches!(result, Ok(Status::Exited(_) | Status::Signalled(_)));
        let scope = command.scope.as_ref().filter(|scope| has_completed && scope.keeps_descendants);
        let has_survivors = killpg(group, scope.is_none().then_some(Signal::SIGKILL)).is_ok();
        if let Some(scope) = scope.filter(|_| has_survivors) {
            scope.add_surviving_group(group);
        }
        if exit_status.is_none() {
            child.wait(KILL_TIMEOUT)?;
        }
        let mut status = result?;
        let exceeds_limit = |streams: &Streams| streams.count_written_bytes() > command.output_limit;
        while streams.is_open() && !exceeds_limit(&streams) && streams.transfer(Duration::ZERO)? {}
        if exceeds_limit(&streams) {
            status = Status::OutputLimitExceeded;
        }
        streams.captured.iter_mut().for_each(|bytes| bytes.truncate(command.output_limit));
        let [stdout, stderr] = streams.captured;
        Ok(Outcome { status, stdout, stderr, left_children: has_completed && has_survivors })
    }

    /// Returns when the command has completed or must be killed. Sets `exit_status` once the child is reaped.
    fn wait_for_completion(
        &self,
        command: &Command,
        child: &mut dyn Child,
        streams: &mut Streams,
        exit_status: &mut Option<Status>,
    ) -> io::Result<Status> {
        let start = Instant::now();
        let waits_for_pipes = command.scope.as_ref().is_some_and(|scope| scope.keeps_descendants);
        let mut next_poll = POLL_INTERVAL;
        loop {
            // Descendants can hold the pipes open after the child has exited.
            if streams.is_open() {
                streams.transfer(POLL_INTERVAL)?;
                if exit_status.is_none() && start.elapsed() >= next_poll {
                    next_poll += POLL_INTERVAL;
                    *exit_status = child.wait(Duration::ZERO)?;
                }
            } else if exit_status.is_none() {
                *exit_status = child.wait(POLL_INTERVAL)?;
            }
            if let Some(status) = exit_status.as_ref().filter(|_| !waits_for_pipes || !streams.is_open()) {
                return Ok(status.clone());
            } else if self.is_interrupted() {
                return Ok(Status::Interrupted);
            } else if streams.count_written_bytes() > command.output_limit {
                return Ok(Status::OutputLimitExceeded);
            } else if command.timeout.is_some_and(|timeout| start.elapsed() > timeout) {
                return Ok(Status::TimedOut);
            }
        }
    }
}
