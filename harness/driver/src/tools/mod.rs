//! The argument builders that several toolchains share: cc1, cc1as, linkers, sanitizers and offloading tools.

pub mod cc1;
pub mod cc1as;
pub mod codegen_flags;
pub mod link;
pub mod offload;
pub mod output_paths;
pub mod pic;
pub mod sanitizer;
pub mod xray;
