//! The tables that `cargo xtask codegen` writes. Each array has one element per `Release`, oldest first.

mod aarch64_22;
mod aarch64_23;
mod amdgpu_22;
mod amdgpu_23;
pub mod arm;
pub mod avr;
pub mod others;
mod riscv_22;
mod riscv_23;

type PerRelease<T> = [&'static T; release::Release::ALL.len()];

pub static AARCH64: PerRelease<crate::aarch64::extensions::Tables> = [&aarch64_22::TABLES, &aarch64_23::TABLES];
pub static AMD_GPUS: PerRelease<[crate::amdgpu::Processor]> = [amdgpu_22::AMD_GPUS, amdgpu_23::AMD_GPUS];
pub static RISCV: PerRelease<crate::riscv::Tables> = [&riscv_22::TABLES, &riscv_23::TABLES];
