//! The parts that need Linux.

#[cfg(warm_start)]
mod elf;
pub mod executions;
mod filter;
pub mod guard;
#[cfg(warm_start)]
mod load_inputs;
pub mod orphans;
pub mod probes;
#[cfg(warm_start)]
mod server;
pub mod tracer;
#[cfg(warm_start)]
pub mod warm;
