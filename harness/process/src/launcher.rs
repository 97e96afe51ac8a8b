//! Starts each program in the best way that the system has.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

#[cfg(unix)]
use crate::unix::{Cold, Streams};
use crate::{Command, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Fork an already loaded copy of a program, wherever that cannot change the result.
    Warm,
    Cold,
}

/// Runs commands, from any number of threads.
pub struct Launcher {
    interrupted: AtomicBool,
    #[cfg(target_os = "linux")]
    guard: crate::linux::guard::Guard,
    #[cfg(warm_start)]
    pool: Option<crate::linux::warm::Pool>,
}

impl Launcher {
    /// Also turns core files off, for this process and so for its children.
    pub fn new(start: Start) -> Self {
        #[cfg(unix)]
        crate::unix::disable_core_dumps();
        #[cfg(not(warm_start))]
        let _ = start;
        Launcher {
            interrupted: AtomicBool::new(false),
            #[cfg(target_os = "linux")]
            guard: Default::default(),
            #[cfg(warm_start)]
            pool: (start == Start::Warm).then(Default::default),
        }
    }

    /// From now on, no program is copied onto huge pages for faster forks. This saves memory.
    pub fn disable_templates(&self) {
        #[cfg(warm_start)]
        self.pool.iter().for_each(|pool| pool.disable_templates());
    }

    /// Whether the binary at `path` is of a kind that is started warm.
    pub fn can_start_warm(&self, path: &std::path::Path) -> bool {
        cfg_select! {
            warm_start => self.pool.as_ref().is_some_and(|pool| pool.identify_forkable(path).is_some()),
            _ => false,
        }
    }

    /// Ends every run in progress, and every later one, with `Status::Interrupted`.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn run(&self, command: &Command) -> Outcome {
        self.try_run(command).unwrap_or_else(|error| Outcome::not_started(&command.program, &error))
    }

    #[cfg(not(unix))]
    fn try_run(&self, _: &Command) -> io::Result<Outcome> {
        Err(io::Error::other("running a program with a timeout requires a Unix"))
    }

    #[cfg(unix)]
    fn try_run(&self, command: &Command) -> io::Result<Outcome> {
        let path = command.resolve_program()?;
        let (streams, descriptors) = Streams::open(command)?;
        #[cfg(warm_start)]
        if let Some(mut child) = self.pool.as_ref().and_then(|pool| pool.start(&path, command, &descriptors)) {
            drop(descriptors);
            return self.supervise(command, &mut child, streams);
        }
        let mut child = Cold::start(&path, command, descriptors)?;
        #[cfg(target_os = "linux")]
        let _registration = self.guard.register(crate::unix::Child::id(&child));
        self.supervise(command, &mut child, streams)
    }
}
