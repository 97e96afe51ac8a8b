//! Finds and runs RUN/CHECK test files, with the verdicts of LLVM's lit.
//!
//! It does not know which compiler it runs: the caller describes that with a [`Driver`].

mod applicability;
mod discovery;
mod driver;
mod features;
mod python;
pub mod results;
mod runner;
pub mod schedule;
mod scratch;
mod script;
mod selection;
mod shell;
mod suite;
mod test_times;
mod tools;
mod transcript;
mod verdict;

pub use discovery::{DiscoveryError, Parameters, discover};
pub use driver::Driver;
pub use runner::{Overrides, Runner};
pub use scratch::Scratch;
pub use suite::Test;
pub use verdict::{ResultCode, TestResult, Verdict};
