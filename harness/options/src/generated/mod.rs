//! Tables that `cargo xtask codegen` writes.

pub mod opt;
pub mod rows;
