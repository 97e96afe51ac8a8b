//! Texas Instruments' MSP430.

use options::Opt as O;
use plan::{ArgList, DefaultRule};

use crate::detect::gcc::Gcc;
use crate::toolchain::{Base, Command, DriverContext, JobContext, ToolchainContext, include};
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::{Defaults, UnwindLibrary};
use crate::types::path;

pub const MSP430: System = System {
    tool_names: ["MSP430::Linker", "GNU::Assembler"],
    defaults: |_, gnu| Defaults { pic_forced: true, linker: "msp430-elf-ld", ..gnu },
    uses_gcc: true,
    paths,
    link: |job, _| link(job),
    target_options: add_target_args,
    system_includes: |context, gcc, job_args| {
        if !context.args.has([O::nostdinc, O::nostdlibinc]) {
            include::add_system_args(job_args, path::join([&get_sysroot(context.driver, gcc), "msp430-elf/include"]));
        }
    },
    libcxx_includes: |context, job_args| {
        crate::toolchains::gnu::add_libcxx_includes(context, job_args, &context.config.sysroot)
    },
    unwind_library: |_| UnwindLibrary::None,
    ..System::DEFAULT
};

fn get_sysroot(driver: &DriverContext, gcc: &Gcc) -> String {
    match driver.config.sysroot.is_empty() {
        true => path::join([
            gcc.selected.as_ref().map_or(&driver.config.installation.directory, |gcc| &gcc.parent_lib),
            "..",
        ]),
        false => driver.config.sysroot.clone(),
    }
}

fn paths(driver: &DriverContext, gcc: &Gcc, base: &mut Base) {
    // With no multilib, the directories end in a slash.
    let suffix = Some(gcc.multilibs().selected.gcc_suffix).filter(|local| !local.is_empty()).unwrap_or("/".into());
    if let Some(gcc) = &gcc.selected {
        base.program_paths.extend(driver.config.filter_existing(path::join([&gcc.parent_lib, "../bin"])));
        base.add_file_path_if_present(driver, path::join([&gcc.directory, &suffix]));
    }
    base.add_file_path_if_present(driver, path::join([&get_sysroot(driver, gcc), "msp430-elf/lib", &suffix]));
}

fn add_target_args(context: &ToolchainContext, job_args: &mut ArgList) {
    super::add_no_host_headers_args(job_args);
    if let Some(arg) = context.args.last(O::mmcu_EQ) {
        // The vendor's headers keep the `i` of one series in lower case.
        let (series, rest) = arg.value().strip_prefix("msp430i").map_or(("", arg.value()), |rest| ("MSP430i", rest));
        job_args.push(format!("-D__{series}{}__", rest.to_ascii_uppercase()), arg);
    }
}

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    let linker_variant = if job.args.enabled(O::fexceptions, O::fno_exceptions).is_some() { "" } else { "_no_eh" };
    link.on(O::mrelax, "--relax");
    if !link.has([O::r, O::g_Group]) {
        link.add_args(DefaultRule::SectionGarbageCollection, "--gc-sections");
    }
    link.pass([O::n, O::s, O::t, O::u]);
    if link.should_link_start_files() {
        link.add_files(&format!("crt0.o crtbegin{linker_variant}.o"));
    }
    link.pass(O::L);
    link.add_library_paths();
    link.add_inputs();
    if link.should_link_default_libraries() {
        add_libraries(&mut link);
        if !link.has(O::T) {
            add_script_args(&mut link);
        }
    }
    if link.should_link_start_files() {
        link.add_file(&format!("crtend{linker_variant}.o"));
        link.add_runtime_libraries();
    }
    link.add_output_args();
    link.pass(O::T);
    link.finish_with(job.context.find_program(job.toolchain.default_linker(&job.context)))
}

fn add_libraries(link: &mut Link) {
    let protectors = [O::fno_stack_protector, O::fstack_protector, O::fstack_protector_all, O::fstack_protector_strong];
    if let Some(arg) = link.args.last(protectors).filter(|arg| !arg.is(O::fno_stack_protector)) {
        link.add_args(arg, "-lssp_nonshared -lssp");
    }
    link.add_runtime_libraries();
    if link.has(O::nolibc) {
        return;
    }
    link.add_args(DefaultRule::LibraryGroup, "--start-group");
    let multiplier = match link.job.context.target().get_msp430_multiplier() {
        "16bit" => "-lmul_16",
        "32bit" => "-lmul_32",
        "f5series" => "-lmul_f5",
        _ => "-lmul_none",
    };
    link.add_args(link.job.context.get_origin([O::mhwmult_EQ, O::mmcu_EQ], DefaultRule::TargetDefault), multiplier);
    link.add_args(DefaultRule::Libc, "-lc");
    link.add_runtime_libraries();
    link.add_args(DefaultRule::SystemLibraries, "-lcrt");
    if !link.on(O::msim, "-lsim --undefined=__crt0_call_exit") {
        link.add_args(DefaultRule::SystemLibraries, "-lnosys");
    }
    link.add_args(DefaultRule::LibraryGroup, "--end-group");
    link.add_runtime_libraries();
}

fn add_script_args(link: &mut Link) {
    if !link.on(O::msim, "-Tmsp430-sim.ld")
        && let Some(arg) = link.args.last(O::mmcu_EQ)
    {
        let directory = path::join([&link.job.config.sysroot, "include"]);
        link.job_args.extend([format!("-L{directory}"), format!("-T{}.ld", arg.value())], arg);
    }
}
