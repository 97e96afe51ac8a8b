//! Linux, with glibc, musl or Android's Bionic.

mod layout;
mod sanitizers;

use std::rc::Rc;

pub use layout::{get_directory_by_width, get_dynamic_linker};
use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule};
use release::{Behavior, VendorPatch};
pub use sanitizers::get_supported as supported_sanitizers;
use target::Target;
use triple::{Arch, Os, Triple};

use crate::detect::distribution::Distribution;
use crate::detect::gcc::{Gcc, Multilibs};
use crate::toolchain::{Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, include};
use crate::toolchains::gnu;
use crate::types::action_kind::Step;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary};
use crate::types::path;
use crate::types::sanitizers::Sanitizers;

struct Linux {
    base: Base,
    gcc: Gcc,
    /// `--sysroot`, or one that was found beside the driver or GCC.
    sysroot: String,
    /// The same, but that C-SKY has a root of libraries for each multilib.
    library_root: String,
    multiarch: String,
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let android = triple.is_android();
    let common = gnu::get_defaults(&triple);
    let defaults = Defaults {
        pie: driver.config.profile.pie_on_linux || android || triple.is_musl(),
        math_errno: !android && !triple.is_musl(),
        links_bitcode: true,
        linker: if android { "ld.lld" } else { "ld" },
        runtime_library: if android { RuntimeLibrary::CompilerRt } else { common.runtime_library },
        cxx_library: if android { CxxLibrary::Libcxx } else { common.cxx_library },
        dwarf_version: if android { 4 } else { 5 },
        ..common
    };
    let base = gnu::base(driver, args, triple, defaults);
    let gcc = Gcc::detect(driver.config, args, &base.triple, driver.diagnostics);
    let sysroot = get_sysroot(driver, &base.triple, &gcc);
    let multiarch = layout::get_multiarch(driver, &base.triple, &sysroot);
    let variant = if base.triple.arch() == Arch::Csky { gcc.multilibs().selected.os_suffix } else { String::new() };
    let library_root = [&*sysroot, &variant].concat();
    let mut linux = Linux { base, gcc, sysroot, library_root, multiarch };
    linux.add_paths(driver, args);
    check_long_double(&ToolchainContext::new(driver, &linux, args));
    ToolchainContext::new(driver, &linux, args).refuse_multilib_yaml();
    Rc::new(linux)
}

/// PowerPC's IEEE `long double` needs a recent glibc, which only the little-endian 64-bit port has.
fn check_long_double(context: &ToolchainContext) {
    let Some(arg) = context.triple.is_ppc().then(|| context.args.last(O::mabi_EQ)).flatten() else { return };
    let is_possible = context.triple.arch() == Arch::Ppc64Le;
    if arg.value() != "ieeelongdouble" || (is_possible && context.args.has([O::nostdlib, O::nostdlibxx])) {
        return;
    }
    if is_possible {
        context.args.claim(O::stdlib_EQ);
    }
    if is_possible
        && context.config.host.exists(&(context.config.dyld_prefix.clone() + &layout::get_dynamic_linker(context)))
    {
        return context.refuse("judging the age of the installed glibc");
    }
    context
        .diagnostics
        .warn(options::Warning::UnsupportedAbi, "float ABI 'ieeelongdouble' is not supported by current library");
}

pub fn get_sysroot(driver: &DriverContext, triple: &Triple, gcc: &Gcc) -> String {
    if !driver.config.sysroot.is_empty() {
        return driver.config.sysroot.clone();
    }
    let mut candidates =
        Vec::from_iter(triple.is_android().then(|| format!("{}/../sysroot", driver.config.installation.directory)));
    if let Some(gcc) = &gcc.selected {
        let (prefix, suffix) = (format!("{}/../../../..", gcc.directory), &gcc.multilibs.selected.os_suffix);
        let has_gcc_sysroot = driver.config.has_patch(VendorPatch::GccSysroot) && triple.arch() != Arch::Csky;
        candidates.extend(has_gcc_sysroot.then(|| format!("{prefix}/{}/sysroot", gcc.triple)));
        candidates.extend((triple.arch() == Arch::Csky).then(|| format!("{prefix}/{}/libc", gcc.triple)));
        candidates.extend(triple.is_mips().then(|| format!("{prefix}/{}/libc{suffix}", gcc.triple)));
        candidates.extend(triple.is_mips().then(|| format!("{prefix}/sysroot{suffix}")));
    }
    candidates.into_iter().find(|directory| driver.config.host.exists(directory)).unwrap_or_default()
}

/// The `pauthtest` ABI turns on each of these that the command does not mention.
fn add_pointer_authentication_args(args: &Args, job_args: &mut ArgList) {
    const PARTS: [[O; 2]; 11] = [
        [O::fptrauth_intrinsics, O::fno_ptrauth_intrinsics],
        [O::fptrauth_calls, O::fno_ptrauth_calls],
        [O::fptrauth_returns, O::fno_ptrauth_returns],
        [O::fptrauth_auth_traps, O::fno_ptrauth_auth_traps],
        [O::fptrauth_vtable_pointer_address_discrimination, O::fno_ptrauth_vtable_pointer_address_discrimination],
        [O::fptrauth_vtable_pointer_type_discrimination, O::fno_ptrauth_vtable_pointer_type_discrimination],
        [O::fptrauth_type_info_vtable_pointer_discrimination, O::fno_ptrauth_type_info_vtable_pointer_discrimination],
        [O::fptrauth_indirect_gotos, O::fno_ptrauth_indirect_gotos],
        [O::fptrauth_init_fini, O::fno_ptrauth_init_fini],
        [O::fptrauth_init_fini_address_discrimination, O::fno_ptrauth_init_fini_address_discrimination],
        [O::faarch64_jump_table_hardening, O::fno_aarch64_jump_table_hardening],
    ];
    job_args.extend(
        PARTS.into_iter().filter(|&pair| !args.has(pair)).map(|[yes, _]| yes.spelling()),
        DefaultRule::TargetAbi,
    );
}

impl Linux {
    fn add_paths(&mut self, driver: &DriverContext, args: &Args) {
        let Self { base, gcc, library_root: sysroot, multiarch, .. } = self;
        let (triple, gcc) = (base.triple.clone(), gcc.selected.as_ref());
        let add = |base: &mut Base, parts: [&str; 3]| {
            base.add_file_path_if_present(driver, path::join([sysroot, parts[0], parts[1], parts[2]]))
        };
        if let Some(gcc) = gcc {
            base.program_paths.push(gcc.tool_directory() + "/bin");
            base.program_paths.extend(gcc.parent_lib.contains("opt/rh/").then(|| format!("{}/../bin", gcc.parent_lib)));
        }
        let libraries = layout::get_library_directory(&triple, args);
        if triple.is_mips32() {
            gcc.inspect(|gcc| gnu::add_gcc_paths(base, driver, gcc, sysroot, "libo32"));
            add(base, ["/libo32", "", ""]);
            add(base, ["/usr/libo32", "", ""]);
        }
        gcc.inspect(|gcc| gnu::add_gcc_paths(base, driver, gcc, sysroot, libraries));
        add(base, ["/lib", multiarch, ""]);
        add(base, ["/lib/..", libraries, ""]);
        if triple.is_android() {
            add(base, ["/usr/lib", multiarch, &triple.environment_version().major.to_string()]);
        }
        add(base, ["/usr/lib", multiarch, ""]);
        add(base, ["/usr", libraries, ""]);
        if let Some(abi) = triple
            .is_riscv()
            .then(|| Target::new(&triple, args, driver.diagnostics, driver.config.behaviors).get_abi())
            .flatten()
        {
            add(base, ["/", libraries, &abi.value]);
            add(base, ["/usr", libraries, &abi.value]);
        }
        if let Some(gcc) = gcc {
            base.add_file_path_if_present(
                driver,
                format!("{}/lib{}", gcc.tool_directory(), gcc.multilibs.selected.os_suffix),
            );
        }
        add(base, ["/lib", "", ""]);
        add(base, ["/usr/lib", "", ""]);
    }
}

/// Links as Linux does, for it and for the toolchains that are variants of it.
pub fn link(job: &JobContext, sysroot: &str) -> Vec<Command> {
    let names_sysroot = (job.triple.is_mips() || job.triple.arch() == Arch::Csky) && !sysroot.is_empty();
    let (options, sysroot) = (&get_linker_options(&job.context), names_sysroot.then_some(sysroot));
    gnu::link(job, &gnu::LinkerVariant { options, sysroot, dynamic_linker: &layout::get_dynamic_linker })
}

fn get_linker_options(context: &ToolchainContext) -> Vec<&'static str> {
    let (triple, distribution) = (context.triple, context.driver.distribution());
    let (android, before) = (triple.is_android(), |level| triple.is_android_before(level));
    let packs = android && context.config.has(Behavior::AndroidPacksRelocations);
    let hash_style = match triple.is_mips() || triple.arch() == Arch::Hexagon {
        true => "",
        false => {
            if android && before(23) {
                "--hash-style=both"
            } else {
                "--hash-style=gnu"
            }
        }
    };
    let rows = [
        (android || distribution == Distribution::Alpine, "-z now"),
        (
            android || matches!(distribution, Distribution::Alpine | Distribution::OpenSuse | Distribution::Ubuntu),
            "-z relro",
        ),
        (android && triple.is_arm(), "-z max-page-size=4096"),
        (android && (triple.is_aarch64() || triple.arch() == Arch::X86_64), "-z max-page-size=16384"),
        (android && before(29), "--no-rosegment"),
        (android && !packs && !before(28), "--use-android-relr-tags --pack-dyn-relocs=relr"),
        (packs && !before(28), "--pack-dyn-relocs=android+relr"),
        (packs && !before(28) && before(30), "--use-android-relr-tags"),
        (packs && !before(23) && before(28), "--pack-dyn-relocs=android"),
        (matches!(triple.arch(), Arch::Arm | Arch::Thumb), "-X"),
        (true, hash_style),
        (triple.sub_arch() == triple::SubArch::AArch64Lfi, "-z separate-code"),
    ];
    rows.into_iter().filter(|row| row.0).map(|row| row.1).collect()
}

impl Toolchain for Linux {
    fn base(&self) -> &Base {
        &self.base
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        link(job, &self.library_root)
    }

    fn add_cxx_libraries(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        crate::toolchain::libraries::link_cxx_library(context, job_args);
        job_args.push_if(
            "-lc++abi",
            (context.triple.sub_arch() == triple::SubArch::AArch64Lfi).then_some(DefaultRule::TargetDefault),
        );
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some(gnu::assemble(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        gnu::get_tool_name(step)
    }

    fn describe(&self, context: &ToolchainContext) {
        gnu::describe(context, &self.gcc);
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        job.context.repeat_triple_warnings();
        if job.effective.is_aarch64() && job.effective.environment() == triple::Environment::PAuthTest {
            add_pointer_authentication_args(job.args, job_args);
        }
        gnu::add_target_args(&job.context, job_args);
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if context.triple.is_iamcu() {
            return self.gcc.selected.iter().for_each(|gcc| {
                job_args.pair("-isystem", gcc.tool_directory() + "/include", DefaultRule::SystemHeaders)
            });
        }
        if context.args.has(O::nostdinc) {
            return;
        }
        // musl's headers come before the compiler's own.
        let builtin_last = context.triple.is_musl() && !context.args.has(O::nostdlibinc);
        include::add_powerpc_wrappers(context, job_args);
        if !builtin_last {
            include::add_builtin_args(context, job_args);
        }
        if context.args.has(O::nostdlibinc) {
            return;
        }
        let within = |directory: &str| path::join([&self.sysroot, directory]);
        if context.config.has(Behavior::MultilibYamlEverywhere) {
            include::for_target(context, job_args);
        }
        include::add_system_args(job_args, within("/usr/local/include"));
        self.gcc.selected.iter().for_each(|gcc| include::add_system_args(job_args, gcc.tool_directory() + "/include"));
        if let Some(gcc) = &self.gcc.selected {
            for suffix in gcc.multilibs.directories.get_headers(&gcc.multilibs.selected) {
                include::add_extern_c_if_present(context, job_args, gcc.directory.clone() + &suffix);
            }
        }
        let is_signed = context.effective.environment() == triple::Environment::PAuthTest;
        let multiarch = if is_signed {
            layout::get_multiarch(context.driver, context.effective, &self.sysroot)
        } else {
            self.multiarch.clone()
        };
        include::add_extern_c_if_present(context, job_args, path::join([&self.sysroot, "/usr/include", &multiarch]));
        if context.triple.os() != Os::Rtems {
            ["/include", "/usr/include"]
                .into_iter()
                .for_each(|directory| include::add_extern_c_args(job_args, within(directory)));
        }
        if builtin_last {
            include::add_builtin_args(context, job_args);
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        gnu::get_cxx_includes(context, job_args, &self.sysroot, || {
            let gcc = self.gcc.selected.as_ref()?;
            // The layouts of Android's standalone toolchain, Freescale's SDK and Cray's.
            let nonstandard = [
                format!("{}/include/c++/{}", gcc.tool_directory(), gcc.version.spellings()[1]),
                format!("{}/../include/c++", gcc.parent_lib),
                format!("{}/../include/g++", gcc.parent_lib),
            ];
            gcc.get_libstdcxx_directories(context.config.host).or_else(|| {
                nonstandard.into_iter().find_map(|directory| gcc.get_header_directories(context.config.host, directory))
            })
        });
    }

    fn get_sanitizers(&self) -> Sanitizers {
        sanitizers::get_supported(&self.base.triple)
    }

    fn outlines_atomics(&self, context: &ToolchainContext) -> bool {
        let recent = self.gcc.selected.as_ref().is_some_and(|gcc| !gcc.version.is_before((9, 3, 1)));
        self.get_runtime_library(context) == RuntimeLibrary::CompilerRt || recent
    }

    fn get_multilibs(&self) -> Multilibs {
        self.gcc.multilibs()
    }
}
