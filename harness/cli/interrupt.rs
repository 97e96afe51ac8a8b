//! Ends a run cleanly on Ctrl-C. The programs that it started are in groups of their own, and do not see the signal.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use process::{Launcher, Start};

use crate::exit::Exit;

/// How long a command has to report what it found so far.
const GRACE: Duration = Duration::from_secs(2);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static LAUNCHERS: Mutex<Vec<Weak<Launcher>>> = Mutex::new(Vec::new());

/// A launcher whose programs are ended by Ctrl-C.
pub fn create_launcher(cold: bool) -> anyhow::Result<Arc<Launcher>> {
    let launcher = Arc::new(Launcher::new(if cold { Start::Cold } else { Start::Warm }));
    let mut launchers = LAUNCHERS.lock().unwrap_or_else(PoisonError::into_inner);
    if launchers.is_empty() {
        ctrlc::set_handler(handle_interrupt)?;
    }
    launchers.push(Arc::downgrade(&launcher));
    Ok(launcher)
}

/// A run that was cut short has no verdict, whatever its command concluded.
pub fn fail_if_interrupted(exit: Exit) -> anyhow::Result<Exit> {
    anyhow::ensure!(!IS_INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(exit)
}

fn handle_interrupt() {
    IS_INTERRUPTED.store(true, Ordering::Relaxed);
    for launcher in LAUNCHERS.lock().unwrap_or_else(PoisonError::into_inner).iter().filter_map(Weak::upgrade) {
        launcher.interrupt();
    }
    std::thread::sleep(GRACE);
    std::process::exit(Exit::Incomplete.status().into());
}
