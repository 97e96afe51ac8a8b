//! Our ends of a child's standard streams: feeds its input and gathers its output without blocking.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use crate::{Command, Sink};

/// The maximum number of bytes read from one pipe between checks of the timeout and the output limit.
const READ_STEP: u64 = 1 << 20;
/// clang writes a plan a few bytes at a time, and waking for each write costs more than the plan does. So a pipe is
/// left to fill, for this long or until it closes.
const READ_DELAY: Duration = Duration::from_millis(10);
/// A child that has written this many bytes may soon block on a full pipe, so the delay is shorter.
const HIGH_VOLUME_SIZE: usize = 16 << 10;
const SHORT_READ_DELAY: Duration = Duration::from_millis(1);

pub(crate) struct Streams<'a> {
    input: Option<PipeWriter>,
    unsent: &'a [u8],
    pipes: [Option<PipeReader>; 2],
    /// Each file sink, with its length at the start.
    files: Vec<(&'a File, u64)>,
    /// The last read was large, so the next one does not wait for the pipe to fill.
    is_high_volume: bool,
    pub captured: [Vec<u8>; 2],
}

impl<'a> Streams<'a> {
    /// Returns our ends, and the child's standard input, output and error.
    pub fn open(command: &'a Command) -> io::Result<(Self, [OwnedFd; 3])> {
        let (stdin, input) = match &command.stdin_file {
            Some(file) => (OwnedFd::from(file.try_clone()?), None),
            None => {
                let (reader, writer) = io::pipe()?;
                (reader.into(), (!command.stdin.is_empty()).then(|| set_non_blocking(writer)).transpose()?)
            }
        };
        let mut streams = Streams {
            input,
            unsent: &command.stdin,
            pipes: [None, None],
            files: Vec::new(),
            is_high_volume: false,
            captured: [vec![], vec![]],
        };
        let mut writers = [None, None];
        let stdout = streams.connect(&command.stdout, 0, &mut writers)?;
        let stderr = streams.connect(&command.stderr, 1, &mut writers)?;
        Ok((streams, [stdin, stdout, stderr]))
    }

    fn connect(
        &mut self,
        sink: &'a Sink,
        default_index: usize,
        writers: &mut [Option<PipeWriter>; 2],
    ) -> io::Result<OwnedFd> {
        let index = match sink {
            Sink::Capture => default_index,
            Sink::Stdout => 0,
            Sink::Stderr => 1,
            Sink::File(file) => {
                self.files.push((file, file.metadata()?.len()));
                return Ok(file.try_clone()?.into());
            }
        };
        if let Some(writer) = &writers[index] {
            return Ok(writer.try_clone()?.into());
        }
        let (reader, writer) = io::pipe()?;
        self.pipes[index] = Some(set_non_blocking(reader)?);
        Ok(writers[index].insert(writer).try_clone()?.into())
    }

    pub fn is_open(&self) -> bool {
        self.input.is_some() || self.pipes.iter().any(Option::is_some)
    }

    pub fn count_written_bytes(&self) -> usize {
        let growth = |(file, start): &(&File, u64)| file.metadata().map_or(0, |now| now.len().saturating_sub(*start));
        self.captured.iter().map(Vec::len).sum::<usize>() + self.files.iter().map(growth).max().unwrap_or(0) as usize
    }

    /// Transfers the available bytes, waiting up to `timeout` for some. Returns whether any stream was ready.
    pub fn transfer(&mut self, timeout: Duration) -> io::Result<bool> {
        let captured = |streams: &Self| streams.captured.iter().map(Vec::len).sum::<usize>();
        let before = captured(self);
        let read_delay = if before < HIGH_VOLUME_SIZE { READ_DELAY } else { SHORT_READ_DELAY };
        let is_due = !self.is_high_volume && self.wait(PollFlags::POLLHUP, timeout.min(read_delay))?;
        if !is_due && !self.wait(PollFlags::POLLIN, timeout)? {
            return Ok(false);
        }
        self.write_input();
        for (slot, captured) in self.pipes.iter_mut().zip(&mut self.captured) {
            let Some(pipe) = slot else { continue };
            match pipe.take(READ_STEP).read_to_end(captured) {
                Ok(count) if (count as u64) < READ_STEP => *slot = None,
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
        }
        self.is_high_volume = captured(self) - before >= HIGH_VOLUME_SIZE;
        Ok(true)
    }

    /// Waits for `event` on an output, or for room in the input.
    fn wait(&self, event: PollFlags, timeout: Duration) -> io::Result<bool> {
        let outputs = self.pipes.iter().flatten().map(|pipe| PollFd::new(pipe.as_fd(), event));
        let input = self.input.iter().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLOUT));
        is_ready(&mut outputs.chain(input).collect::<Vec<_>>(), timeout)
    }

    fn write_input(&mut self) {
        let Some(input) = &mut self.input else { return };
        match input.write(self.unsent) {
            Ok(count) => self.unsent = &self.unsent[count..],
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            // The child is free not to read its input.
            Err(_) => self.unsent = &[],
        }
        if self.unsent.is_empty() {
            self.input = None;
        }
    }
}

pub(crate) fn is_ready(polls: &mut [PollFd], timeout: Duration) -> io::Result<bool> {
    match poll(polls, PollTimeout::try_from(timeout).unwrap_or(PollTimeout::MAX)) {
        Ok(count) => Ok(count > 0),
        Err(Errno::EINTR) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

fn set_non_blocking<Pipe: AsFd>(pipe: Pipe) -> io::Result<Pipe> {
    fcntl(&pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(pipe)
}
