//! The clang releases and vendor patches that the reference models, and the behaviors that differ between them.

mod behavior;
mod patch;
mod release;

pub use behavior::{Behavior, Behaviors};
pub use patch::VendorPatch;
pub use release::Release;
