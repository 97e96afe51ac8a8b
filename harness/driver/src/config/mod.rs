//! The immutable settings of one run, and the sink for its outputs.

pub mod command_line;
pub mod cuid;
pub mod driver_config;
pub mod host_paths;
pub mod profile;
pub mod shader_profile;
pub mod sink;
