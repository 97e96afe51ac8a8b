//! Runs the driver under test: plans, confinement, probes and profile detection. It judges nothing.

mod driver_runner;
mod driver_under_test;
mod environment;
mod health;
mod identity;
mod output;
pub mod probes;
pub mod profile;
mod reference;
mod release;
mod temp_root;

pub use driver_runner::{DriverRunner, add_dry_run_flag, get_announced_target, split_args};
pub use driver_under_test::{DriverError, DriverUnderTest, Invocation, create_masks};
pub use identity::Identity;
pub use output::{Failure, Output};
pub use temp_root::{TempRoot, TempRootError};
