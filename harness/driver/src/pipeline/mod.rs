//! The stages from a command line to jobs: inputs, actions, jobs and explanations.

pub mod action;
pub mod compilation;
pub mod explain;
pub mod input;
pub mod job;
pub mod offload_targets;
pub mod query;
pub mod supported_triples;
pub mod unmodeled;
