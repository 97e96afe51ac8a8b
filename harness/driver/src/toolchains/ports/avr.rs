//! AVR microcontrollers, with avr-libc.

use options::{Opt as O, Warning};
use plan::{ArgList, DefaultRule};
use target::AvrDevice;

use crate::detect::gcc::Gcc;
use crate::toolchain::{Base, Command, DriverContext, JobContext, Linkage, ToolchainContext, include};
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::{Defaults, RuntimeLibrary};
use crate::types::path;

pub const AVR: System = System {
    tool_names: ["AVR::Linker", "GNU::Assembler"],
    defaults: |_, gnu| Defaults { links_bitcode: true, ..gnu },
    uses_gcc: true,
    paths,
    link,
    target_options: add_target_args,
    system_includes: |context, gcc, job_args| {
        if !context.args.has([O::nostdinc, O::nostdlibinc])
            && let Some(root) = get_libc(context, gcc)
        {
            include::add_system_if_present(context, job_args, root + "/include");
        }
    },
    libcxx_includes: |context, job_args| {
        crate::toolchains::gnu::add_libcxx_includes(context, job_args, &context.config.sysroot)
    },
    compiler_rt: |context, component, _| {
        path::join([
            &context.toolchain.get_compiler_rt_directory(context),
            "avr",
            &format!("libclang_rt.{component}.a"),
        ])
    },
    ..System::DEFAULT
};

fn warn(driver: &DriverContext, text: impl Into<String>) {
    driver.diagnostics.warn(Warning::AvrRtlibLinkingQuirks, text);
}

fn paths(driver: &DriverContext, gcc: &Gcc, base: &mut Base) {
    let args = &driver.config.command_line.args;
    if args.value(O::mmcu_EQ).is_none_or(str::is_empty) {
        warn(driver, "no target microcontroller specified, please pass -mmcu=<mcu name>");
    }
    if !args.has([O::nostdlib, O::nodefaultlibs]) {
        base.program_paths.extend(gcc.selected.as_ref().map(|gcc| format!("{}/../bin", gcc.parent_lib)));
    }
}

fn get_libc(context: &ToolchainContext, gcc: &Gcc) -> Option<String> {
    let beside_gcc = gcc.selected.as_ref().map_or("", |gcc| &gcc.parent_lib);
    let near = ["/avr", "/../avr"].map(|directory| [beside_gcc, directory].concat());
    let default = ["/avr", "/usr/avr", "/usr/lib/avr"].map(|directory| [&context.config.sysroot, directory].concat());
    near.into_iter().chain(default).find(|directory| context.config.host.is_directory(directory))
}

fn add_target_args(context: &ToolchainContext, job_args: &mut ArgList) {
    // The first family has no memory for a stack.
    let name = context.args.value(O::mmcu_EQ).unwrap_or_default();
    if AvrDevice::find_named(name).map_or(name, |device| device.family) == "avr1" {
        context.diagnostics.error(format!("'-mmcu={name}' invalid for input of type c/c++"));
    }
    job_args.push_if("-fno-use-init-array", context.args.flag(O::fuse_init_array, O::fno_use_init_array, false).off());
    super::add_no_cxa_atexit_args(context, job_args);
}

fn link(job: &JobContext, gcc: &Gcc) -> Vec<Command> {
    let mut link = Link::new(job);
    let name = job.args.value(O::mmcu_EQ).unwrap_or_default();
    let (device, origin) =
        (AvrDevice::find_named(name), job.context.get_origin(O::mmcu_EQ, DefaultRule::TargetDefault));
    let linker =
        if link.has(O::fuse_ld_EQ) { job.context.get_linker().program() } else { job.context.find_program("avr-ld") };
    let (is_gnu, partial) = (linker.value.contains("avr-ld"), link.has(O::r));
    link.add_output_args();
    if !partial {
        link.add_args(DefaultRule::SectionGarbageCollection, "--gc-sections");
    }
    link.pass(O::L);
    link.add_library_paths();
    let libgcc = job.toolchain.get_runtime_library(&job.context) == RuntimeLibrary::Libgcc;
    let libraries =
        link.should_link_default_libraries().then(|| get_standard_libraries(&job.context, gcc, name)).flatten();
    if let Some((device, root)) = &libraries {
        link.job_args.push(format!("-L{root}/lib/{}", device.directory), origin);
        let local = gcc.selected.as_ref().map_or("", |gcc| &gcc.directory);
        link.job_args.push_if(format!("-L{local}/{}", device.directory), libgcc.then_some(origin));
    }
    match device.and_then(|device| device.data) {
        _ if partial => {}
        Some(address) => link.job_args.push(format!("--defsym=__DATA_REGION_ORIGIN__=0x{address:X}"), origin),
        None => warn(
            job.driver,
            format!(
                "support for passing the data section address to the linker for microcontroller '{name}' is not implemented"
            ),
        ),
    }
    link.add_lto_args();
    if let Some((device, root)) = &libraries {
        link.add_args(DefaultRule::LibraryGroup, "--start-group");
        link.job_args.push(format!("-l:crt{name}.o"), origin);
        link.add_args(DefaultRule::Libc, if libgcc { "-lgcc -lm -lc" } else { "-lm -lc" });
        link.job_args.push(format!("-l{name}"), origin);
        link.add_inputs();
        link.job_args.extend(
            job.config.filter_existing(job.context.get_compiler_rt("builtins", Linkage::Static)).filter(|_| !libgcc),
            DefaultRule::RuntimeLibrary,
        );
        link.add_args(DefaultRule::LibraryGroup, "--end-group");
        // GNU ld has the family's script built in.
        if !link.has(O::T) && !is_gnu {
            let script = job.config.filter_existing(format!("{root}/lib/ldscripts/{}.x", device.family));
            link.job_args.extend(script.map(|script| format!("-T{script}")), origin);
        }
        link.pass(O::T);
        link.job_args.push_if("--relax", job.args.flag(O::mrelax, O::mno_relax, true).on());
    } else {
        link.add_inputs();
    }
    link.job_args.extend(device.filter(|_| is_gnu).map(|device| format!("-m{}", device.family)), origin);
    link.finish_with(linker)
}

/// The device and avr-libc's directory, or warnings about whichever is missing.
fn get_standard_libraries(context: &ToolchainContext, gcc: &Gcc, name: &str) -> Option<(&'static AvrDevice, String)> {
    match (AvrDevice::find_named(name), get_libc(context, gcc)) {
        (Some(device), Some(root)) => return Some((device, root)),
        (Some(_), None) => {
            warn(context.driver, "no avr-libc installation can be found on the system, cannot link standard libraries")
        }
        (None, _) if name.is_empty() => {}
        (None, _) => {
            warn(context.driver, format!("support for linking stdlibs for microcontroller '{name}' is not implemented"))
        }
    }
    warn(
        context.driver,
        "standard library not linked and so no interrupt vector table or compiler runtime routines will be linked",
    );
    None
}
