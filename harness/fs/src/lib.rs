//! Atomic writes and bounded reads of the files that users keep.

mod atomic;
mod error;
mod text;

pub use atomic::{replace_file, write_atomically};
pub use error::FileError;
pub use text::{decode, decode_text, read_text};
