//! Plain data types and path functions. This layer depends on no other.

pub mod action_kind;
pub mod apple_target;
pub mod debug;
pub mod defaults;
pub mod denormals;
pub mod file_type;
pub mod objc_runtime;
pub mod offload;
pub mod path;
pub mod sanitizer_kinds;
pub mod sanitizers;
pub mod settings;
pub mod tool_kind;
