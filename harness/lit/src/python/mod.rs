//! The Python process that evaluates `lit.cfg.py` files, and executes the tests that the native shell does not.

mod bridge;
mod export;
mod interpreter;

pub use bridge::{Bridge, Metric, PythonResult, Request};
pub use export::{Installation, ParallelismGroup, PythonSettings, discover};
