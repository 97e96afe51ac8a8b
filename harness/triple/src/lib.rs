//! LLVM's target triple: the text as written, and what it means.

mod arch;
pub mod arm;
mod normalize;
mod platform;
mod predicates;
mod release;
mod triple;
mod version;

pub use arch::{Arch, SubArch};
pub use arm::ArmVersion;
pub use normalize::{crashes_llvm, normalize};
pub use platform::{Environment, ObjectFormat, Os, Vendor};
pub use triple::Triple;
pub use version::Version;
