//! The `Toolchain` trait and the contexts that its methods take. This layer knows no implementation of the trait.

pub mod banner;
pub mod base;
pub mod bound;
pub mod cache;
pub mod command;
pub mod context;
pub mod driver_context;
pub mod include;
pub mod interface;
pub mod job_context;
pub mod libraries;
pub mod lookup;
pub mod msvc_version;
pub mod offload;
pub mod runtime;
pub mod toolkit_includes;

pub use base::Base;
pub use bound::{Bound, get_host_arguments, with_processor};
pub use cache::Toolchains;
pub use command::{Command, ResponseFile};
pub use context::ToolchainContext;
pub use driver_context::DriverContext;
pub use interface::Toolchain;
pub use job_context::{InputInfo, JobContext, Source};
pub use offload::{Device, OffloadKind, Offloading, describe_toolkits};
pub use runtime::{Linkage, get_target_directory};
