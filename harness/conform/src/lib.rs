//! Conformance checks for a compiler driver. Results are values; `report` renders them.

pub mod bisect;
pub mod build_settings;
pub mod conformance;
pub mod corpus;
pub mod diff;
pub mod fuzz;
pub mod github;
pub mod golden;
pub mod laws;
mod releases;
pub mod search;
pub mod shard;
pub mod stored;
pub mod template;
pub mod waiver;
