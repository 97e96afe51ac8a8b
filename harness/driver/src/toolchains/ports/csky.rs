//! C-SKY with no operating system.

use options::Opt as O;
use plan::DefaultRule;

use crate::detect::gcc::Gcc;
use crate::toolchain::{Base, Command, DriverContext, JobContext, Linkage, include};
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::{RuntimeLibrary, UnwindLibrary};
use crate::types::path;

pub const CSKY: System = System {
    tool_names: ["CSKY::Linker", "GNU::Assembler"],
    uses_gcc: true,
    paths,
    link: |job, _| link(job),
    target_options: |_, job_args| super::add_no_host_headers_args(job_args),
    system_includes: |context, gcc, job_args| {
        if !context.args.has([O::nostdinc, O::nostdlibinc]) {
            let root = get_sysroot(context.driver, gcc);
            ["include", "sys-include"]
                .into_iter()
                .for_each(|directory| include::add_system_args(job_args, path::join([&root, directory])));
        }
    },
    libcxx_includes: |context, job_args| {
        crate::toolchains::gnu::add_libcxx_includes(context, job_args, &context.config.sysroot)
    },
    libstdcxx_includes: |context, gcc, job_args| {
        let directory = |version: &str| format!("{}/include/c++/{version}", get_sysroot(context.driver, gcc));
        let Some(found) = &gcc.selected else {
            return include::add_libstdcxx_if_present(context, job_args, directory("0.0.0"));
        };
        let directories = found.get_header_directories(context.config.host, directory(&found.version.text));
        directories.into_iter().flatten().for_each(|directory| include::add_system_args(job_args, directory));
    },
    unwind_library: |_| UnwindLibrary::None,
    ..System::DEFAULT
};

fn get_sysroot(driver: &DriverContext, gcc: &Gcc) -> String {
    if !driver.config.sysroot.is_empty() {
        return driver.config.sysroot.clone();
    }
    let beside_driver = || path::join([&driver.config.installation.directory, "..", &driver.config.triple_as_written]);
    driver
        .config
        .filter_existing(gcc.selected.as_ref().map_or_else(beside_driver, |gcc| gcc.tool_directory()))
        .unwrap_or_default()
}

fn paths(driver: &DriverContext, gcc: &Gcc, base: &mut Base) {
    let suffix = gcc.multilibs().selected.os_suffix;
    match &gcc.selected {
        Some(gcc) => {
            base.file_paths.push([&*gcc.directory, &suffix].concat());
            base.program_paths.extend([gcc.tool_directory() + "/bin", format!("{}/../bin", gcc.parent_lib)]);
        }
        None => {
            base.program_paths.push(driver.config.installation.directory.clone());
            base.defaults.runtime_library = RuntimeLibrary::CompilerRt;
        }
    }
    base.file_paths.push(format!("{}/lib{suffix}", get_sysroot(driver, gcc)));
}

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    link.add_sysroot_args();
    link.add_args(DefaultRule::LinkerEmulation, "-m cskyelf");
    let start_files = !link.has([O::nostdlib, O::nostartfiles]);
    let [begin, end] = ["crtbegin", "crtend"].map(|component| match job.toolchain.get_runtime_library(&job.context) {
        RuntimeLibrary::Libgcc => format!("{component}.o"),
        RuntimeLibrary::CompilerRt => job.context.get_compiler_rt(component, Linkage::Object),
    });
    if start_files {
        ["crt0.o", "crti.o", &begin].into_iter().for_each(|name| link.add_file(name));
    }
    link.pass(O::L);
    link.add_library_paths();
    link.pass([O::T_Group, O::s, O::t, O::r]);
    link.add_inputs();
    if !link.has([O::nostdlib, O::nodefaultlibs]) {
        if job.context.links_cxx_library() {
            job.toolchain.add_cxx_libraries(&job.context, &mut link.job_args);
        }
        link.add_args(DefaultRule::Libc, "--start-group -lc");
        if !link.on(O::msim, "-lsemi") {
            link.add_args(DefaultRule::SystemLibraries, "-lnosys");
        }
        link.add_args(DefaultRule::LibraryGroup, "--end-group");
        link.add_runtime_libraries();
    }
    if start_files {
        [&end, "crtn.o"].into_iter().for_each(|name| link.add_file(name));
    }
    link.add_output_args();
    link.finish()
}
