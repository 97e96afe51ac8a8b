//! Synthetic file trees for a driver to search, described by manifests and unpacked on demand.

mod capture;
mod catalog;
mod manifest;
mod store;
mod tree;
mod unix;

pub use capture::Capture;
pub use catalog::{Catalog, Error, Source};
pub use store::Store;
pub use tree::{Node, Tree};
