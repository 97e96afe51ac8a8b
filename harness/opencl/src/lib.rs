//! OpenCL C's builtin functions: a table, a trie over its names, overload resolution and mangling.
//!
//! `builtins.txt` is the table. The build script turns it into the trie.

mod conversion;
mod environment;
mod explain;
mod mangle;
mod overload;
mod resolve;
mod trie;
mod types;

pub use conversion::{Argument, Conversion, Rank};
pub use environment::{Device, Environment, Version};
pub use explain::{Explanation, QueryError};
pub use mangle::{Spaces, mangle};
pub use overload::{Effect, Overload};
pub use resolve::{Mismatch, resolve};
pub use trie::Builtin;
pub use types::{Access, Qualified, Scalar, Shape, Space, Type};
