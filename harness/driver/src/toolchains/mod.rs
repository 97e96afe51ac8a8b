//! The implementations of `Toolchain`, one module for each system, and the selection of one for a triple.

pub mod aix;
pub mod amdgpu;
pub mod bare_metal;
pub mod bsd;
pub mod cross_windows;
pub mod cuda;
pub mod darwin;
pub mod fuchsia;
pub mod gnu;
pub mod haiku;
pub mod hlsl;
pub mod linux;
pub mod mingw;
pub mod msvc;
pub mod multiarch;
pub mod playstation;
pub mod ports;
pub mod solaris;
pub mod spirv;
pub mod uefi;
pub mod unix;
pub mod wasm;
pub mod zos;
use std::rc::Rc;

use options::{Args, Opt as O};
use plan::Refusal;
use release::Behavior;
use triple::{Arch, Environment, Os, Triple, Vendor};

use crate::config::driver_config::DriverConfig;
use crate::toolchain::{DriverContext, Toolchain};

type Constructor = fn(&DriverContext, &Args, Triple) -> Rc<dyn Toolchain>;

fn get_constructor(triple: &Triple, args: &Args, config: &DriverConfig) -> Option<Constructor> {
    let is_later_triple = ["amdgpu", "x86_64_lfi", "tcele64"].iter().any(|name| triple.arch_name().starts_with(name))
        || ["serenity", "firmware", "qurt", "h2", "chipstar"]
            .iter()
            .any(|name| triple.as_str().split('-').any(|part| part.starts_with(name)));
    if is_later_triple && config.has(Behavior::AdditionalTriples) {
        return None;
    }
    Some(match (triple.os(), triple.arch()) {
        (Os::Linux, _) if triple.arch() == Arch::Wasm32 && triple.environment() == Environment::MuslWali => wasm::new,
        (Os::Linux | Os::ElfIamcu | Os::LiteOs, _) if ports::get_system(triple).is_some() => ports::new,
        (Os::Linux | Os::ElfIamcu, _) => linux::new,
        (Os::Windows, _) => match triple.environment() {
            Environment::Gnu => mingw::new,
            Environment::Msvc | Environment::Unknown
                if args.value(O::fuse_ld_EQ).is_some_and(|name| name.to_ascii_lowercase().starts_with("bfd")) =>
            {
                cross_windows::new
            }
            Environment::Itanium => cross_windows::new,
            Environment::Msvc | Environment::Unknown => msvc::new,
            Environment::Cygnus => |driver, args, triple| multiarch::CYGWIN.create(driver, args, triple),
            _ if triple.is_macho() => darwin::new,
            _ => gnu::create_generic,
        },
        _ if triple.is_darwin() => darwin::new,
        (Os::FreeBsd, _) => |driver, args, triple| bsd::FREEBSD.create(driver, args, triple),
        (Os::NetBsd, _) => |driver, args, triple| bsd::NETBSD.create(driver, args, triple),
        (Os::OpenBsd, _) => |driver, args, triple| bsd::OPENBSD.create(driver, args, triple),
        (Os::DragonFly, _) => |driver, args, triple| bsd::DRAGONFLY.create(driver, args, triple),
        (Os::Fuchsia, _) => fuchsia::new,
        (Os::Haiku, _) => |driver, args, triple| haiku::HAIKU.create(driver, args, triple),
        (Os::Hurd, _) => |driver, args, triple| multiarch::HURD.create(driver, args, triple),
        (Os::Managarm, _) => |driver, args, triple| multiarch::MANAGARM.create(driver, args, triple),
        (Os::Solaris, _) => |driver, args, triple| solaris::SOLARIS.create(driver, args, triple),
        (Os::Aix, _) => |driver, args, triple| aix::AIX.create(driver, args, triple),
        (Os::Zos, _) => |driver, args, triple| zos::ZOS.create(driver, args, triple),
        (Os::Uefi, _) => |driver, args, triple| uefi::UEFI.create(driver, args, triple),
        (Os::Ps4 | Os::Ps5, _) => playstation::new,
        (Os::Cuda, _) => cuda::new,
        (Os::AmdHsa | Os::AmdPal | Os::Mesa3d, _) if triple.is_amdgpu() => amdgpu::new,
        (Os::AmdHsa, Arch::SpirV64) if triple.vendor() == Vendor::Amd => amdgpu::new,
        (Os::Vulkan | Os::ShaderModel, _) => hlsl::new,
        (os, _) if has_dedicated_toolchain(os) => return None,
        (_, Arch::Tce | Arch::TceLe) => return None,
        _ if ports::get_system(triple).is_some() => ports::new,
        (_, Arch::SpirV32 | Arch::SpirV64) if triple.vendor() == Vendor::Amd => return None,
        (_, Arch::SpirV32 | Arch::SpirV64) => spirv::new,
        _ if triple.is_wasm() => wasm::new,
        (_, Arch::RiscV32 | Arch::RiscV64) => bare_metal::new,
        _ if triple.is_bare_metal() => bare_metal::new,
        (Os::Unknown, Arch::X86 | Arch::X86_64)
            if triple.environment_name() == "elf" && config.has(Behavior::BareMetalX86) =>
        {
            bare_metal::new
        }
        (_, Arch::AmdGcn | Arch::R600) if config.has(Behavior::UnifiedAmdGpuToolchain) => amdgpu::new,
        _ if triple.is_macho() => darwin::new,
        _ => gnu::create_generic,
    })
}

/// On the other systems, the architecture decides.
fn has_dedicated_toolchain(os: Os) -> bool {
    use Os::*;
    let apple = matches!(os, Darwin | MacOsX | Ios | TvOs | WatchOs | XrOs | DriverKit);
    let unix = matches!(
        os,
        Aix | Haiku | DragonFly | OpenBsd | NetBsd | FreeBsd | Fuchsia | Managarm | Solaris | Hurd | LiteOs | Zos
    );
    apple || unix || matches!(os, AmdHsa | AmdPal | Mesa3d | Uefi | Ps4 | Ps5 | Vulkan | ShaderModel)
}

pub fn create(driver: &DriverContext, triple: Triple) -> Result<Rc<dyn Toolchain>, Refusal> {
    // Any toolchain can print its triple.
    let args = &driver.config.command_line.args;
    let is_query = |arg: &options::Arg| [O::target, O::print_target_triple, O::_HASH_HASH_HASH].contains(&arg.opt());
    let stand_in = args.peek_has(O::print_target_triple) && args.iter().all(is_query);

    let new = get_constructor(&triple, args, driver.config)
        .filter(|_| !(stand_in && triple.vendor() == Vendor::MipsTechnologies))
        .or(stand_in.then_some(gnu::create_generic))
        .ok_or_else(|| Refusal::new(format!("the toolchain for target '{triple}'")))?;
    Ok(new(driver, &driver.config.command_line.args, triple))
}
