//! Runs external programs: timeouts, output limits, confinement, warm starts and tracing.
//!
//! This is the only crate that holds `unsafe` code. What needs Linux is under `linux`, and what needs any Unix is
//! under `unix`.

mod command;
mod confinement;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
mod outcome;
mod scope;
mod trace;
#[cfg(unix)]
mod unix;

pub use command::{Command, Environment, Sink, find_program, is_executable, is_mounted_noexec};
pub use confinement::Confinement;
pub use launcher::{Launcher, Start};
#[cfg(target_os = "linux")]
pub use linux::orphans::Orphans;
pub use outcome::{Outcome, Status};
pub use scope::Scope;
pub use trace::{Execution, ExecutionTrace, Probe, Trace, TracingDenied};
#[cfg(unix)]
pub use unix::set_inherited_limits;
