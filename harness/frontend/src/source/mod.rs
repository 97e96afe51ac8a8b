//! Reads source: tokens, directives and declarations. Anything beyond the slice is refused.

mod base_header;
mod body;
mod call;
mod condition;
mod declaration;
mod expression;
mod lex;
mod macros;
mod number;
mod parser;
mod predefined;
mod preprocess;
mod specifiers;
pub mod syntax;

pub use declaration::parse;
pub use preprocess::preprocess;

/// How deep includes, macros, parentheses and pointers may nest.
const NESTING_LIMIT: usize = 64;
/// How many bytes of source one compilation may read.
pub const SIZE_LIMIT: usize = 16 << 20;
