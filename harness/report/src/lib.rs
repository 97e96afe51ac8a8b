//! How results look. Each command's result becomes a [`Document`], and each format is written from that.

pub mod bisect;
mod causes;
pub mod conformance;
pub mod diff;
mod document;
pub mod explain;
pub mod fuzz;
pub mod golden;
pub mod init;
pub mod laws;
pub mod merge;
mod page;
pub mod probes;
mod render;
mod status;

pub use causes::{CauseReport, RemedyReport};
pub use document::{Cell, Count, Document, Item, Listing, Matrix, Section, Severity, View, format_count};
pub use render::{Detail, Format};
pub use status::{Evidence, RunStatus};
