//! Qualcomm's Hexagon, with the vendor's standalone libraries or on Linux with musl.

mod link;

use options::Opt as O;
use plan::{ArgList, DefaultRule};
use release::Behavior;
use target::Target;

use crate::detect::gcc::Gcc;
use crate::toolchain::{Base, Command, DriverContext, JobContext, ToolchainContext, include, libraries};
use crate::toolchains::linux;
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::{CxxLibrary, Defaults, UnwindLibrary};
use crate::types::path;
use crate::types::tool_kind::ToolKind;

pub const HEXAGON: System = System {
    tool_names: ["hexagon::Linker", "hexagon::Assembler"],
    defaults: |triple, gnu| Defaults {
        assembler: ToolKind::NamedAssembler("hexagon-as"),
        linker: if triple.is_musl() { "ld.lld" } else { "hexagon-link" },
        cxx_library: if triple.is_musl() { CxxLibrary::Libcxx } else { CxxLibrary::Libstdcxx },
        ..super::get_linux_like_defaults(triple, gnu)
    },
    uses_gcc: true,
    archives: true,
    paths,
    link: |job, _| link::link(job),
    assemble,
    target_options: add_target_args,
    system_includes: add_system_includes,
    libcxx_includes: |context, job_args| {
        include::add_libstdcxx_if_present(context, job_args, get_cxx_header_parent(context, true) + "/c++/v1")
    },
    libstdcxx_includes: |context, _, job_args| {
        include::add_libstdcxx_if_present(context, job_args, get_cxx_header_parent(context, false) + "/c++")
    },
    cxx_library: get_cxx_library,
    cxx_libraries: add_cxx_libraries,
    compiler_rt_directory: |context| path::join([&context.config.sysroot, "usr/lib"]),
    sanitizers: linux::supported_sanitizers,
    ..System::DEFAULT
};

/// The directory that holds `hexagon`, with its headers and libraries.
fn get_target_directory(driver_context: &DriverContext) -> String {
    let driver = &driver_context.config.installation.directory;
    let mut directories = driver_context.config.prefixes.iter().cloned().chain([format!("{driver}/../target")]);
    directories.find(|directory| driver_context.config.host.exists(directory)).unwrap_or_else(|| driver.clone())
}

/// The root of the headers and libraries under [`Behavior::HexagonUsesSysroot`].
fn get_sysroot(driver: &DriverContext, triple: &triple::Triple) -> String {
    let config = driver.config;
    if !config.sysroot.is_empty() {
        return config.sysroot.clone();
    }
    let prefix = config.prefixes.iter().find(|prefix| config.host.exists(prefix)).cloned();
    let target = prefix.unwrap_or_else(|| path::join([&config.installation.directory, "../target"]));
    config.filter_existing(path::join([&target, triple.as_str()])).unwrap_or_else(|| path::join([&target, "hexagon"]))
}

/// The sysroot's `include` or `lib` directory, which on Linux with musl may be below `usr`.
fn get_sysroot_directory(context: &ToolchainContext, name: &str) -> String {
    let sysroot = get_sysroot(context.driver, context.triple);
    let below_usr = (context.triple.is_musl() && context.triple.is_linux())
        .then(|| context.config.filter_existing(path::join([&sysroot, "usr", name])));
    below_usr.flatten().unwrap_or_else(|| path::join([&sysroot, name]))
}

fn get_cxx_header_parent(context: &ToolchainContext, is_libcxx: bool) -> String {
    match is_libcxx && context.triple.is_musl() {
        _ if context.config.has(Behavior::HexagonUsesSysroot) => get_sysroot_directory(context, "include"),
        true => format!("{}/usr/include", context.config.sysroot),
        false => get_target_directory(context.driver) + "/hexagon/include",
    }
}

fn paths(driver: &DriverContext, _: &Gcc, base: &mut Base) {
    let (args, target) = (&driver.config.command_line.args, get_target_directory(driver));
    let target_info = Target::new(&base.triple, args, driver.diagnostics, driver.config.behaviors);
    let (version, pic) = (target_info.get_hexagon_version().value, args.has([O::fpic, O::fPIC]));
    let no_small_data = target_info.get_hexagon_small_data().map_or(args.has(O::shared), |size| size.value == 0);
    let uses_sysroot = driver.config.has(Behavior::HexagonUsesSysroot);
    base.defaults.pie =
        (driver.config.profile.pie_on_linux || base.triple.is_musl()) && (base.triple.is_linux() || !uses_sysroot);
    base.program_paths.extend(driver.config.filter_existing(format!("{target}/bin")).filter(|_| !uses_sysroot));
    base.file_paths = args.peek_all(O::L).map(|arg| arg.value().to_owned()).collect();
    if uses_sysroot && base.triple.is_musl() && args.peek_has(O::fsanitize_EQ) {
        driver.diagnostics.refuse("the sanitizer multilibs of Hexagon");
    }
    let (last_root, below) =
        if uses_sysroot { (get_sysroot(driver, &base.triple), "lib") } else { (target, "hexagon/lib") };
    for root in
        driver.config.prefixes.iter().chain((!driver.config.prefixes.contains(&last_root)).then_some(&last_root))
    {
        let variants = [("/G0/pic", no_small_data && pic), ("/G0", no_small_data), ("", true)];
        let present = variants.into_iter().filter(|(_, applies)| *applies);
        base.file_paths.extend(present.map(|(variant, _)| format!("{root}/{below}/{version}{variant}")));
        base.file_paths.push(format!("{root}/{below}"));
    }
}

fn add_target_args(context: &ToolchainContext, job_args: &mut ArgList) {
    let init_array = context.args.flag(O::fuse_init_array, O::fno_use_init_array, context.triple.is_musl());
    job_args.push_if("-fno-use-init-array", init_array.off());
    let numbers = if context.config.has(Behavior::FixedRegisterOptions) { 6..=28 } else { 19..=19 };
    for (number, arg) in context.target().get_fixed_registers(numbers) {
        if number < 16 {
            context.refuse(&format!("reserving the caller-saved register r{number}"));
        }
        job_args.pair("-target-feature", format!("+reserved-r{number}"), arg);
    }
    if let Some(arg) = context.args.enabled(O::fvectorize, O::fno_vectorize) {
        job_args.pair("-mllvm", "-hexagon-autohvx", arg);
    }
}

fn add_system_includes(context: &ToolchainContext, gcc: &Gcc, job_args: &mut ArgList) {
    if context.args.has(O::nostdinc) {
        return;
    }
    let (no_library, musl) = (context.args.has(O::nostdlibinc), context.triple.is_musl() && context.triple.is_linux());
    if context.config.has(Behavior::HexagonUsesSysroot) {
        include::add_builtin_args(context, job_args);
        if !no_library {
            include::add_extern_c_args(job_args, get_sysroot_directory(context, "include"));
        }
        if musl {
            include::add_system_args(
                job_args,
                path::join([&get_sysroot(context.driver, context.triple), "usr/local/include"]),
            );
            gcc.selected.iter().for_each(|gcc| include::add_system_args(job_args, gcc.tool_directory() + "/include"));
        }
        return;
    }
    if (context.triple.is_linux() || context.triple.is_musl()) && (!musl || no_library) {
        include::add_builtin_args(context, job_args);
    }
    if no_library {
        return;
    }
    if !context.config.sysroot.is_empty() {
        let directory = path::join([&context.config.sysroot, if musl { "usr/include" } else { "include" }]);
        include::add_extern_c_args(job_args, directory.clone());
        include::add_system_args(job_args, directory + "/usr/local/include");
        gcc.selected.iter().for_each(|gcc| include::add_system_args(job_args, gcc.tool_directory() + "/include"));
    }
    if musl {
        include::add_builtin_args(context, job_args);
    }
    if context.config.sysroot.is_empty() {
        include::add_extern_c_args(job_args, get_target_directory(context.driver) + "/hexagon/include");
    }
}

fn get_cxx_library(context: &ToolchainContext) -> CxxLibrary {
    let otherwise = if context.args.peek_has(O::stdlib_EQ) {
        CxxLibrary::Libstdcxx
    } else {
        context.toolchain.base().defaults.cxx_library
    };
    libraries::get_cxx_library_among(context, &CxxLibrary::ALL).unwrap_or(otherwise)
}

fn add_cxx_libraries(context: &ToolchainContext, job_args: &mut ArgList) {
    let (library, unwinder) =
        (context.toolchain.get_cxx_library(context), context.toolchain.get_unwind_library(context));
    if let Some(name) = context.args.value(O::unwindlib_EQ).filter(|_| unwinder == UnwindLibrary::Libgcc) {
        return context
            .diagnostics
            .error(format!("unsupported unwind library '{name}' for platform '{}'", context.triple));
    }
    libraries::link_named(context, library, job_args);
    if library == CxxLibrary::Libcxx {
        job_args.push("-lc++abi", DefaultRule::CxxLibrary);
        job_args.push_if("-lunwind", (unwinder != UnwindLibrary::None).then_some(DefaultRule::CxxLibrary));
    }
}

fn assemble(job: &JobContext) -> Vec<Command> {
    let (target, mut link) = (job.context.target(), Link::new(job));
    let version = target.get_hexagon_version();
    link.add_args(DefaultRule::ToolInterface, "--arch=hexagon -filetype=obj");
    link.job_args.push(format!("-mcpu=hexagon{}", version.value), version.origin);
    // Clang gives this assembler the arguments that a linker needs for the sanitizers.
    link.add_sanitizers_args();
    let mut job_args = link.job_args;
    job.output.render_as_output(&mut job_args);
    job.args.render_enabled(O::mhexagon_hvx_ieee_fp, O::mno_hexagon_hvx_ieee_fp, &mut job_args);
    if let Some(size) = target.get_hexagon_small_data() {
        job_args.push(format!("-gpsize={}", size.value), size.origin);
    }
    job.args.claim([O::flto_EQ, O::fno_lto, O::O_Group]);
    job.args.render_all_values([O::Wa_COMMA, O::Xassembler], &mut job_args);
    job.inputs.iter().for_each(|input| input.render(&mut job_args));
    vec![job.create_command(job.context.find_program("llvm-mc"), job_args)]
}
