//! The tools that bundle, package and link device code.

pub mod archives;
pub mod native;
pub mod runtime;
pub mod sycl;
pub mod tools;
pub mod translator;
