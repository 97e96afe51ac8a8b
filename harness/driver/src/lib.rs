//! The reference driver: the plan of clang 22 or 23 for a command line, or a refusal.
//!
//! ```
//! let argv = ["clang", "-###", "--target=x86_64-linux-gnu", "-O2", "-c", "-xc", "-"].map(String::from);
//! let plan = drivecheck_driver::plan(&argv, &host::Disk::default(), &drivecheck_driver::Profile::default())?;
//! assert!(plan.jobs[0].args.contains("-vectorize-loops"));
//! # Ok::<(), plan::Refusal>(())
//! ```
//!
//! The crate does no I/O: all that it knows of a machine comes through [`Host`].

mod config;
mod detect;
mod pipeline;
mod toolchain;
mod toolchains;
mod tools;
mod types;

pub use config::command_line::{ArgSource, ExpandError, expand_response_files};
pub use config::profile::{Profile, ProfileError};
pub use config::sink::{DatabaseEntry, Temporary};
use host::Host;
pub use pipeline::compilation::{Compilation, Next, compile};
pub use pipeline::explain::{ArgUsage, Argument, Explanation, JobDependencies, Stage, explain};
use plan::{Plan, Refusal};
pub use release::{Release, VendorPatch};
pub use toolchain::{Command, ResponseFile};
pub use types::defaults::{CxxLibrary, RuntimeLibrary, UnwindLibrary};
pub use types::tool_kind::ToolKind;

/// Plans `argv`, whose first argument is the name that the driver was started under.
pub fn plan(argv: &[String], host: &dyn Host, profile: &Profile) -> Result<Plan, Refusal> {
    compile(argv, host, profile).map(Compilation::into_plan)
}
