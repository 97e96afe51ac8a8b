//! MIPS Technologies' Linux toolchain, which is built on LLVM and musl.

use options::Args;
use target::Target;
use triple::Triple;

use crate::detect::gcc;
use crate::toolchain::{DriverContext, Linkage, ToolchainContext, include, libraries};
use crate::toolchains::linux;
use crate::toolchains::unix::System;
use crate::types::defaults::{Defaults, RuntimeLibrary};
use crate::types::path;

pub const MIPS_LLVM: System = System {
    defaults: |triple, gnu| Defaults {
        linker: "ld.lld",
        runtime_library: RuntimeLibrary::CompilerRt,
        ..super::get_linux_like_defaults(triple, gnu)
    },
    uses_gcc: true,
    archives: true,
    paths: |driver, gcc, base| {
        if gcc.selected.is_some() {
            base.defaults.runtime_library = RuntimeLibrary::Libgcc;
        }
        base.defaults.pie = driver.config.profile.pie_on_linux;
        let (variant, libraries) = get_directories(driver, &base.triple, &driver.config.command_line.args);
        let sysroot = match driver.config.sysroot.is_empty() {
            true => {
                driver.config.filter_existing(format!("{}/../sysroot{variant}", driver.config.installation.directory))
            }
            false => Some([&*driver.config.sysroot, &variant].concat()),
        };
        base.file_paths = vec![format!("{}/usr/{libraries}", sysroot.unwrap_or_default())];
    },
    link: |job, gcc| linux::link(job, &linux::get_sysroot(job.driver, job.triple, gcc)),
    system_includes: |context, _, job_args| {
        if include::start(context, job_args) {
            include::add_extern_c_if_present(context, job_args, get_headers(context));
        }
    },
    libcxx_includes: |context, job_args| {
        include::add_system_if_present(context, job_args, get_headers(context) + "/c++/v1");
    },
    cxx_library: libraries::require_libcxx,
    cxx_libraries: super::add_llvm_cxx_libraries,
    compiler_rt: |context, component, linkage| {
        let (variant, libraries) = get_directories(context.driver, context.triple, context.args);
        let extension = match linkage {
            Linkage::Object => "o",
            Linkage::Static => "a",
            Linkage::Shared => "so",
        };
        path::join([
            &context.config.resource_dir,
            &variant,
            libraries,
            context.triple.os_name(),
            &format!("libclang_rt.{component}-mips.{extension}"),
        ])
    },
    sanitizers: linux::supported_sanitizers,
    ..System::DEFAULT
};

/// The multilib's suffix, and the name of the ABI's library directory.
fn get_directories(driver: &DriverContext, triple: &Triple, args: &Args) -> (String, &'static str) {
    let target = Target::new(triple, args, driver.diagnostics, driver.config.behaviors);
    let found = gcc::mips::list_musl_multilibs(target, triple, args).unwrap_or_else(|| {
        driver.diagnostics.refuse(format!("a processor that '{triple}' has no libraries for"));
        gcc::Multilibs::default()
    });
    let libraries = match target.get_abi().as_ref().map(|abi| &*abi.value) {
        Some("n32") => "lib32",
        Some("n64") => "lib64",
        Some("o32") | None => "lib",
        Some(other) => {
            driver.diagnostics.refuse(format!("the ABI '{other}', on which clang crashes, for target '{triple}'"));
            "lib"
        }
    };
    (found.selected.os_suffix, libraries)
}

fn get_headers(context: &ToolchainContext) -> String {
    format!(
        "{}/../sysroot{}/usr/include",
        context.config.installation.directory,
        get_directories(context.driver, context.triple, context.args).0
    )
}
