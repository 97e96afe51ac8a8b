//! Turns a triple and the target options into an effective triple, a CPU, features and an ABI.
//!
//! This is the only code that reads `-march=`, `-mcpu=`, `-mfpu=`, `-mfloat-abi=`, `-mabi=` and the feature flags.

mod aarch64;
pub mod amdgpu;
mod arm;
mod avr;
mod csky;
mod features;
mod float;
mod generated;
mod hexagon;
mod interface;
mod loongarch;
mod m68k;
pub mod macho;
mod mips;
mod msp430;

mod powerpc;
mod riscv;
mod selection;
mod set;
mod sparc;
mod stages;
mod systemz;
mod x86;

pub use avr::AvrDevice;
pub use float::FloatAbi;
pub use interface::{Compilation, Target, Tool};
pub use riscv::isa::Isa;
pub use selection::{TripleContext, driver_triple};
