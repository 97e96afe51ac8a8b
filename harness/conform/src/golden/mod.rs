//! Goldens: plans recorded from a real driver, with which later drivers are compared.

mod base;
mod bless;
mod check;
mod commands;
mod comparison;
mod file;
mod record;
mod release_tags;
mod review;
mod suite;
mod topic;
mod upstream;

pub use bless::BlessError;
pub(crate) use bless::check_rejections;
pub use check::Checker;
pub use commands::Command;
pub(crate) use commands::{COMMANDS_FILE_NAME, is_name_character};
pub use comparison::{Comparison, State, find_unportable};
pub use file::Golden;
pub use review::ReviewError;
pub use suite::{DIRECTORY_NAME, Suite};
