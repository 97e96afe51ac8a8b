//! clang's command line: the option table, parsing, claims, response files and the driver's diagnostics.

mod arg;
mod args;
mod diagnostics;
mod generated;
pub mod number;
mod parse;
pub mod response;
mod suggest;
mod table;
mod warning;

pub use arg::Arg;
pub use args::{Args, Ids};
pub use diagnostics::Diagnostics;
pub use generated::opt::Opt;
pub use parse::{Missing, Parsed, parse, parse_one};
pub use suggest::{exact_option, nearest_option};
pub use table::{Kind, OptionScope, Property, Visibility};
pub use warning::Warning;
