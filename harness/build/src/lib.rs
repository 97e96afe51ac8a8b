//! Reads the compiler and link commands of a build, and makes them safe to plan. It does not know how they are judged.

mod arguments;
mod cmake_makefiles;
mod command;
mod config_files;
mod configuration;
mod database;
mod directory;
mod entry;
mod hazards;
mod interpreter;
mod launcher;
mod overlay;
mod program;
mod record;
mod response;
mod secrets;
mod shell;

pub use arguments::{add_flags, is_cl, parse_each};
pub use command::{BuildCommand, Entry, NotCompared, Provenance};
pub use config_files::inline_config_files;
pub use configuration::{Configuration, keep_essential_args};
pub use database::Database;
pub use overlay::{OutputPolicy, Overlay, Prepared};
pub use program::CompilerFamily;
pub use record::{RecordError, Recording, record_build};
pub use secrets::MacroValues;
