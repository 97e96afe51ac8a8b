//! The systems that are laid out as Debian's Linux is: the Hurd, Managarm and Cygwin.

use options::Opt as O;
use plan::ArgList;
use triple::{Arch, Os, Triple};

use crate::detect::gcc::Gcc;
use crate::toolchain::{Base, Command, DriverContext, JobContext, ToolchainContext, include};
use crate::toolchains::gnu;
use crate::toolchains::unix::System;
use crate::types::defaults::{Defaults, ExceptionModel};
use crate::types::path;
use crate::types::sanitizers::Sanitizers as S;

pub const HURD: System = System {
    defaults: |_, gnu| Defaults { links_bitcode: true, outlined_atomics: true, ..gnu },
    uses_gcc: true,
    paths,
    link: |job, _| link(job),
    system_includes: add_system_includes,
    libcxx_includes: |context, job_args| gnu::add_libcxx_includes(context, job_args, &context.config.sysroot),
    ..System::DEFAULT
};

pub const MANAGARM: System = System {
    sanitizers: |triple| {
        const COMMON: S = S::of("pointer-compare pointer-subtract kernel-address vptr");
        COMMON | const { S::of("kernel-memory") }.when(triple.arch() == Arch::X86_64)
    },
    ..HURD
};

pub const CYGWIN: System = System {
    tool_names: ["gcc::Linker", "GNU::Assembler"],
    defaults: |triple, gnu| {
        let by_tables = matches!(triple.arch(), Arch::X86_64 | Arch::AArch64 | Arch::Arm | Arch::Thumb);
        let model = if by_tables { ExceptionModel::Seh } else { ExceptionModel::Dwarf };
        Defaults { exception_model: Some(model), gpu_toolkits: false, ..gnu }
    },
    link: |job, _| gnu::to_gcc(job),
    target_options: |_, _| {},
    ..HURD
};

fn get_name(driver: &DriverContext, triple: &Triple) -> String {
    match (triple.os(), triple.arch()) {
        (Os::Hurd, Arch::X86) if driver.config.host.exists(&format!("{}/lib/i386-gnu", driver.config.sysroot)) => {
            "i386-gnu".into()
        }
        (Os::Hurd, Arch::X86_64 | Arch::AArch64 | Arch::RiscV64) => format!("{}-gnu", triple.arch().name()),
        (Os::Managarm, arch @ (Arch::X86_64 | Arch::AArch64 | Arch::RiscV64)) => {
            format!("{}-managarm-{}", arch.name(), triple.environment_name())
        }
        _ => triple.to_string(),
    }
}

fn paths(driver: &DriverContext, gcc: &Gcc, base: &mut Base) {
    let (root, name, gcc) = (&driver.config.sysroot, get_name(driver, &base.triple), gcc.selected.as_ref());
    let is_managarm = base.triple.os() == Os::Managarm;
    let libraries = match base.triple.arch() {
        _ if base.triple.is_windows() => "lib",
        Arch::X86 => "lib32",
        _ if is_managarm => crate::toolchains::linux::get_directory_by_width(&base.triple),
        _ if base.triple.is_32_bit() => "lib",
        _ => "lib64",
    };
    if let Some(gcc) = gcc {
        base.program_paths.push(gcc.tool_directory() + "/bin");
        gnu::add_gcc_paths(base, driver, gcc, root, libraries);
    }
    let local = (driver.config.installation.directory.starts_with(root) && !is_managarm)
        .then(|| format!("{}/../lib", driver.config.installation.directory));
    let mut directories = Vec::from_iter(local.iter().flat_map(|local| {
        [format!("{local}/{name}"), format!("{}/../{libraries}", driver.config.installation.directory)]
    }));
    for parent in ["lib", "usr/lib"].into_iter().filter(|_| !base.triple.is_windows()) {
        let wide = if is_managarm && parent == "usr/lib" {
            format!("{root}/usr/{libraries}")
        } else {
            format!("{root}/{parent}/../{libraries}")
        };
        directories.extend([format!("{root}/{parent}/{name}"), wide]);
    }
    directories.extend(gcc.map(|gcc| format!("{}/lib{}", gcc.tool_directory(), gcc.multilibs.selected.os_suffix)));
    directories.extend(local.into_iter().chain([format!("{root}/lib"), format!("{root}/usr/lib")]));
    directories.extend(base.triple.is_windows().then(|| format!("{root}/usr/lib/w32api")));
    directories.into_iter().for_each(|directory| base.add_file_path_if_present(driver, directory));
}

fn add_system_includes(context: &ToolchainContext, gcc: &Gcc, job_args: &mut ArgList) {
    let root = &context.config.sysroot;
    if !context.args.has([O::nostdinc, O::nostdlibinc]) {
        include::add_system_args(job_args, format!("{root}/usr/local/include"));
    }
    if include::start(context, job_args) {
        gcc.selected.iter().for_each(|gcc| include::add_system_args(job_args, gcc.tool_directory() + "/include"));
        let by_target = path::join([root, "/usr/include", &get_name(context.driver, context.triple)]);
        if context.triple.os() == Os::Managarm || context.config.host.exists(&by_target) {
            include::add_extern_c_args(job_args, by_target);
        }
        let windows = context.triple.is_windows().then_some("usr/include/w32api");
        ["include", "usr/include"]
            .into_iter()
            .chain(windows)
            .for_each(|directory| include::add_extern_c_args(job_args, format!("{root}/{directory}")));
    }
}

fn link(job: &JobContext) -> Vec<Command> {
    let dynamic_linker = &|context: &ToolchainContext| match (context.triple.os(), context.triple.arch()) {
        (Os::Hurd, Arch::X86) => "/lib/ld.so".into(),
        (Os::Hurd, Arch::X86_64) => "/lib/ld-x86-64.so.1".into(),
        (Os::Hurd, Arch::AArch64) => "/lib/ld-aarch64.so.1".into(),
        (Os::Hurd, Arch::RiscV64) => "/lib/ld-riscv64-lp64.so.1".into(),
        (Os::Managarm, Arch::RiscV64) => format!("/lib/riscv64-managarm/ld-riscv64-{}.so", context.get_abi_name()),
        (Os::Managarm, arch @ (Arch::X86_64 | Arch::AArch64)) => format!("/lib/{}-managarm/ld.so", arch.name()),
        _ => {
            context.refuse("the dynamic linker");
            String::new()
        }
    };
    gnu::link(job, &gnu::LinkerVariant { options: &[], sysroot: None, dynamic_linker })
}
