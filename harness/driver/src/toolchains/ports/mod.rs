//! The toolchains that each serve one processor or one vendor's system.

mod avr;
mod csky;
mod hexagon;
mod mips_llvm;
mod msp430;
mod ohos;
mod ve;
mod xcore;

use std::rc::Rc;

use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule, Origin};
use triple::{Arch, Os, Triple, Vendor};

use crate::toolchain::{DriverContext, Toolchain, ToolchainContext};
use crate::toolchains::unix::System;
use crate::types::defaults::{CxxLibrary, Defaults};

/// Lanai has no standard headers, and leaves linking to GCC.
const LANAI: System = System {
    tool_names: ["gcc::Linker", "GNU::Assembler"],
    paths: |_, _, _| {},
    system_includes: |_, _, _| {},
    libcxx_includes: |_, _| {},
    ..System::DEFAULT
};

/// The toolchain for a Linux that has one of its own, or for a processor when the system has none.
pub fn get_system(triple: &Triple) -> Option<&'static System> {
    let linux = triple.is_linux() || triple.is_iamcu();
    Some(match triple.arch() {
        _ if triple.os() == Os::LiteOs => &ohos::OHOS,
        Arch::Hexagon => &hexagon::HEXAGON,
        _ if linux && triple.vendor() == Vendor::MipsTechnologies && !triple.has_environment() => &mips_llvm::MIPS_LLVM,
        Arch::Ve => &ve::VE,
        _ if linux => return triple.is_ohos().then_some(&ohos::OHOS),
        Arch::Avr => &avr::AVR,
        Arch::Csky => &csky::CSKY,
        Arch::Lanai => &LANAI,
        Arch::Msp430 => &msp430::MSP430,
        Arch::XCore => &xcore::XCORE,
        _ => return None,
    })
}

/// `triple` must be one that [`system`] knows.
pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    if let Some(arg) = args.peek([O::print_multi_lib, O::print_multi_directory]) {
        driver.diagnostics.refuse(format!("'{arg}' for target '{triple}'"));
    }
    get_system(&triple).unwrap_or(&LANAI).create(driver, args, triple)
}

/// What the toolchains that are variants of Linux's start from.
fn get_linux_like_defaults(triple: &Triple, gnu: Defaults) -> Defaults {
    Defaults { math_errno: !triple.is_musl(), links_bitcode: true, ..gnu }
}

/// libc++ with its own ABI library and unwinder.
fn add_llvm_cxx_libraries(context: &ToolchainContext, job_args: &mut ArgList) {
    crate::toolchain::libraries::link_named(context, CxxLibrary::Libcxx, job_args);
    job_args.extend(["-lc++abi", "-lunwind"], DefaultRule::CxxLibrary);
}

fn add_no_host_headers_args(job_args: &mut ArgList) {
    job_args.push("-nostdsysteminc", DefaultRule::BareMetal);
}

/// Adds each directory that a variable lists, and returns whether it is set.
fn add_headers_from_variable_args(context: &ToolchainContext, variable: &'static str, job_args: &mut ArgList) -> bool {
    let Some(list) = context.config.host.variable(variable) else { return false };
    list.split(':')
        .for_each(|directory| job_args.pair("-internal-isystem", directory.to_owned(), Origin::Variable(variable)));
    true
}

/// For a C library that cannot register destructors with `__cxa_atexit`.
fn add_no_cxa_atexit_args(context: &ToolchainContext, job_args: &mut ArgList) {
    job_args.push_if("-fno-use-cxa-atexit", context.args.flag(O::fuse_cxa_atexit, O::fno_use_cxa_atexit, false).off());
}
