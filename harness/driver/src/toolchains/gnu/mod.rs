//! What the systems built on GCC and binutils share, and the toolchain for a target that has no other.

mod assemble;
mod emulation;
mod forward;
mod link;

use std::rc::Rc;

pub use assemble::{add_prefix_maps_args, assemble, assemble_without_target_args, run_assembler};
pub use emulation::get_emulation;
pub use forward::to_gcc;
pub use link::{LinkerVariant, add_byte_order_and_errata_args, build_archive_commands, link};
use options::{Args, Opt as O};
use plan::ArgList;
use triple::{Arch, Triple};

use crate::detect::gcc::{Gcc, Installation};
use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, describe_toolkits, include,
};
use crate::types::action_kind::Step;
use crate::types::defaults::{CxxLibrary, Defaults, UnwindTables};
use crate::types::path;

pub fn get_defaults(triple: &Triple) -> Defaults {
    let asynchronous = triple.is_x86()
        || triple.is_ppc()
        || matches!(triple.arch(), Arch::AArch64 | Arch::AArch64Be | Arch::RiscV32 | Arch::RiscV64);
    let windows_64 = triple.arch() == Arch::X86_64 && triple.is_windows();
    Defaults {
        is_like_gcc: true,
        unwind_tables: if asynchronous { UnwindTables::Asynchronous } else { UnwindTables::None },
        pic: windows_64 || triple.is_mips64(),
        pic_forced: windows_64,
        integrated_assembler: !triple.is_nvptx() && triple.arch() != Arch::XCore,
        ..Defaults::plain(triple)
    }
}

/// A base whose programs are first looked for beside the driver.
pub fn base(driver: &DriverContext, args: &Args, triple: Triple, defaults: Defaults) -> Base {
    let mut base = Base::new(driver, args, triple, defaults);
    base.program_paths.push(driver.config.installation.directory.clone());
    base
}

/// The cc1 arguments of every ELF system.
pub fn add_target_args(context: &ToolchainContext, job_args: &mut ArgList) {
    context.args.render_enabled(O::fno_use_init_array, O::fuse_init_array, job_args);
}

/// The lines of `-v`.
pub fn describe(context: &ToolchainContext, gcc: &Gcc) {
    gcc.describe(context.diagnostics);
    describe_toolkits(context);
}

pub fn get_tool_name(step: Step) -> Option<&'static str> {
    match step {
        Step::Preprocess => Some("gcc::Preprocessor"),
        Step::Compile => Some("gcc::Compiler"),
        Step::Assemble => Some("GNU::Assembler"),
        Step::Link => Some("GNU::Linker"),
        Step::Archive => Some("GNU::StaticLibTool"),
        _ => None,
    }
}

/// Archiving, and the languages that GCC compiles in clang's place.
pub fn run_other_step(job: &JobContext) -> Vec<Command> {
    let has_tool = |step| job.toolchain.get_tool_name(step).is_some();
    match job.step {
        Step::Archive if has_tool(Step::Archive) => build_archive_commands(job),
        Step::Preprocess | Step::Compile | Step::Backend if has_tool(Step::Compile) => forward::to_gcc(job),
        other => {
            job.context.refuse(&format!("the {} step on {} input", other.name(), job.input().kind.name()));
            Vec::new()
        }
    }
}

/// The directories of a GCC installation that come before the system's. `libraries` is `lib`, `lib64` or the like.
pub fn add_gcc_paths(base: &mut Base, driver: &DriverContext, gcc: &Installation, sysroot: &str, libraries: &str) {
    let (directory, multilib) = (&gcc.directory, &gcc.multilibs.selected);
    base.file_paths.extend(gcc.find_multilib_paths(driver.config));
    base.add_file_path_if_present(driver, [directory, &*multilib.gcc_suffix].concat());
    base.add_file_path_if_present(driver, format!("{directory}/../{libraries}"));
    base.add_file_path_if_present(driver, format!("{}/lib/../{libraries}{}", gcc.tool_directory(), multilib.os_suffix));
    // A cross compiler outside the sysroot has the host's libraries beside it.
    if gcc.parent_lib.starts_with(sysroot) {
        base.add_file_path_if_present(driver, format!("{}/../{libraries}", gcc.parent_lib));
    }
}

/// The C++ library's headers. `libstdcxx` gives that library's directories.
pub fn get_cxx_includes(
    context: &ToolchainContext,
    job_args: &mut ArgList,
    sysroot: &str,
    libstdcxx: impl FnOnce() -> Option<[String; 3]>,
) {
    if !include::should_include_cxx_headers(context) {
        return;
    }
    match context.toolchain.get_cxx_library(context) {
        CxxLibrary::Libstdcxx => {
            libstdcxx().into_iter().flatten().for_each(|directory| include::add_system_args(job_args, directory))
        }
        CxxLibrary::Libcxx => add_libcxx_includes(context, job_args, sysroot),
    }
}

pub fn add_libcxx_includes(context: &ToolchainContext, job_args: &mut ArgList, sysroot: &str) {
    let root = if sysroot.is_empty() { "/" } else { sysroot };
    // Android's libraries do not fit headers from beside the driver, unless those were built for it.
    let beside_driver =
        (path::join([&context.config.installation.directory, "../include"]), context.triple.is_android());
    for (parent, needs_target) in
        [beside_driver, (path::join([root, "usr/local/include"]), false), (path::join([root, "usr/include"]), false)]
    {
        let Some(version) = include::get_libcxx_version(context, &parent) else { continue };
        let for_target = crate::toolchain::get_target_directory(context.driver, context.triple, &parent)
            .map(|directory| path::join([&directory, "c++", &version]));
        if for_target.is_some_and(|directory| include::add_system_if_present(context, job_args, directory))
            || !needs_target
        {
            return include::add_system_args(job_args, path::join([&parent, "c++", &version]));
        }
    }
}

struct Generic(Base);

/// Leaves linking to GCC's driver.
pub fn create_generic(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let defaults = get_defaults(&triple);
    Rc::new(Generic(base(driver, args, triple, defaults)))
}

impl Toolchain for Generic {
    fn base(&self) -> &Base {
        &self.0
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        forward::to_gcc(job)
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some(assemble(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        match step {
            Step::Link => Some("gcc::Linker"),
            Step::Archive => None,
            _ => get_tool_name(step),
        }
    }

    fn describe(&self, context: &ToolchainContext) {
        describe(context, &Gcc::default());
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        if job.triple.is_elf() {
            add_target_args(&job.context, job_args);
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        get_cxx_includes(context, job_args, &context.config.sysroot, || None);
    }
}
