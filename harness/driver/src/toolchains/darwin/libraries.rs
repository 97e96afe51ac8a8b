//! The start files and runtime libraries of Apple's systems.

use options::Opt as O;
use plan::{ArgList, DefaultRule, Origin};
use triple::{Arch, Version};

use crate::toolchain::{Linkage, ToolchainContext};
use crate::tools::cc1::profile;
use crate::tools::link::Link;
use crate::tools::sanitizer::SanitizerArgs;
use crate::tools::xray;
use crate::types::apple_target::{EnvironmentKind, Platform, Target};
use crate::types::defaults::CxxLibrary;
use crate::types::objc_runtime::ObjCFamily;
use crate::types::path;
use crate::types::sanitizer_kinds::*;
use crate::types::sanitizers::Sanitizers;

pub fn start_files(link: &mut Link, target: Target) {
    let mac = |minor| target.platform == Platform::MacOs && target.is_mac_before(10, minor);
    let ios = |major, minor| target.is_ios_device() && target.is_ios_before(major, minor);
    let plain = || [O::r#static, O::object, O::preload].into_iter().any(|opt| link.has(opt));
    let arguments = if link.has(O::dynamiclib) {
        if ios(3, 1) || mac(5) {
            "-ldylib1.o"
        } else if mac(6) {
            "-ldylib1.10.5.o"
        } else {
            ""
        }
    } else if link.has(O::bundle) {
        if !link.has(O::r#static) && (ios(3, 1) || mac(6)) { "-lbundle1.o" } else { "" }
    } else if link.has(O::pg) && link.triple.is_x86() {
        if !mac(9) {
            let system = if target.is_mac() { "versions of OS X 10.9 and later" } else { "Darwin" };
            return link.job.diagnostics.error(format!("the clang compiler does not support -pg option on {system}"));
        }
        let file = if plain() { "-lgcrt0.o" } else { "-lgcrt1.o" };
        link.add_args(link.get_origin(O::pg, DefaultRule::StartFiles), file);
        if mac(8) { "" } else { "-no_new_main" }
    } else if plain() {
        "-lcrt0.o"
    } else {
        let rows = [
            (ios(3, 1) || mac(5), "-lcrt1.o"),
            (ios(6, 0), "-lcrt1.3.1.o"),
            (mac(6), "-lcrt1.10.5.o"),
            (mac(8), "-lcrt1.10.6.o"),
        ];
        rows.into_iter().find(|row| row.0 && link.triple.arch() != Arch::AArch64).map_or("", |row| row.1)
    };
    link.add_args(
        link.get_origin([O::dynamiclib, O::bundle, O::r#static, O::object, O::preload, O::pg], DefaultRule::StartFiles),
        arguments,
    );
    if target.platform == Platform::MacOs && link.has(O::shared_libgcc) && mac(5) {
        link.add_file("crt3.o");
    }
}

/// `target` is `None` for a Mach-O target without a system.
pub fn get_compiler_rt(
    context: &ToolchainContext,
    target: Option<Target>,
    component: &str,
    linkage: Linkage,
) -> String {
    let (directory, component) = (
        path::join([&context.config.resource_dir, "lib/darwin"]),
        if component == "builtins" { "" } else { component },
    );
    let suffix = if linkage == Linkage::Shared { "_dynamic.dylib" } else { ".a" };
    match target {
        Some(target) => format!(
            "{directory}/libclang_rt.{component}{}{}{suffix}",
            if component.is_empty() { "" } else { "_" },
            target.get_library_suffix(false)
        ),
        None => format!(
            "{directory}/macho_embedded/libclang_rt{}{component}{suffix}",
            if component.is_empty() { "" } else { "." }
        ),
    }
}

fn add_runtime_if_present(link: &mut Link, component: &str) {
    let file = link.job.config.filter_existing(link.job.context.get_compiler_rt(component, Linkage::Static));
    file.into_iter().for_each(|file| link.job_args.push(file.clone(), link.job.driver.record_probe(&file)));
}

/// What follows the user's inputs.
pub fn add_libraries(link: &mut Link, target: Option<Target>) {
    let (job, args, standard) = (link.job, link.args, !link.has([O::nostdlib, O::nodefaultlibs]));
    if standard {
        link.add_fortran_runtime_args();
        link.add_openmp_args(false, false);
    }
    let counted = args.enabled(O::fobjc_arc, O::fno_objc_arc);
    if let Some(arg) = args.last(O::fobjc_link_runtime).or(counted).filter(|_| standard) {
        target.inspect(|&target| add_reference_counting_args(link, target, counted.is_some()));
        link.add_args(arg, "-framework Foundation -lobjc");
    }
    job.joined_output.inspect(|name| {
        link.job_args.extend(["-arch_multiple", "-final_output", name].map(String::from), DefaultRule::UniversalBinary)
    });
    link.on(O::fnested_functions, "-allow_stack_execute");
    if target.is_some() {
        add_profiling_args(link);
    }
    match link.lto_jobs().cloned() {
        Some(arg) if arg.value() == "all" => job.context.refuse("this machine's number of threads"),
        Some(arg) => link.job_args.pair("-mllvm", format!("-threads={}", arg.value()), &arg),
        None => {}
    }
    if job.context.links_cxx_library() {
        job.toolchain.add_cxx_libraries(&job.context, &mut link.job_args);
    }
    let forced = link.has(O::fapple_link_rtlib);
    match target {
        _ if !standard => {
            return if forced {
                add_runtime_if_present(link, "builtins")
            };
        }
        Some(target) => add_system_libraries(link, target, forced),
        None => {
            let component = [
                if job.context.target().get_arm_float_abi().value == target::FloatAbi::Hard { "hard" } else { "soft" },
                if link.has(O::fPIC) { "_pic" } else { "_static" },
            ]
            .concat();
            add_runtime_if_present(link, &component);
        }
    }
    args.claim([O::pthread, O::pthreads]);
}

/// Releases that lack part of Objective-C's runtime get it from a library.
fn add_reference_counting_args(link: &mut Link, target: Target, is_counted: bool) {
    let (job, runtime) = (link.job, target.get_objc_runtime(true));
    let subscripts =
        runtime.version >= if runtime.family == ObjCFamily::Ios { Version::major(9) } else { Version::new(10, 11) };
    let complete = runtime.family == ObjCFamily::WatchOs || (subscripts && (runtime.has_native_arc() || !is_counted));
    if complete
        || (target.is_mac() && matches!(job.triple.arch(), Arch::X86 | Arch::AArch64))
        || job.triple.is_arm64e()
        || target.platform == Platform::XrOs
    {
        return;
    }
    let xcode = |opt| {
        let (before, _) = job.args.value(opt)?.split_once(".app/Contents/Developer")?;
        Some(format!("{before}.app/Contents/Developer/Toolchains/XcodeDefault.xctoolchain/usr/lib/arc"))
    };
    let local = path::join([path::parent(path::parent(&job.config.installation.executable)), "lib/arc"]);
    let directory = job
        .config
        .filter_existing(local.clone())
        .or_else(|| job.config.filter_existing(xcode(O::isysroot)?))
        .or_else(|| xcode(O::_sysroot_EQ))
        .or_else(|| xcode(O::isysroot))
        .unwrap_or(local);
    let system = match (target.platform, target.environment_kind) {
        (Platform::TvOs, EnvironmentKind::Simulator) => "appletvsimulator",
        (Platform::TvOs, _) => "appletvos",
        (Platform::Ios, EnvironmentKind::Simulator) => "iphonesimulator",
        (Platform::Ios, EnvironmentKind::Native) => "iphoneos",
        _ => "macosx",
    };
    let file = format!("{directory}/libarclite_{system}.a");
    if !job.config.host.exists(&file) {
        job.diagnostics.error(format!(
            "SDK does not contain 'libarclite' at the path '{file}'; try increasing the minimum deployment target"
        ));
    }
    link.job_args.pair("-force_load", file, DefaultRule::DeploymentTarget);
}

fn add_profiling_args(link: &mut Link) {
    let Some(arg) = profile::needs_any_runtime(link.args) else { return };
    link.add_compiler_rt_args("profile", Linkage::Static, arg);
    if profile::get_gcov_arg(link.args).is_none() {
        let sections = ["__llvm_prf_cnts", "__llvm_prf_bits", "__llvm_prf_data"];
        return link
            .job_args
            .extend(sections.into_iter().flat_map(|section| ["-sectalign", "__DATA", section, "0x4000"]), arg);
    }
    if limits_exports(link) {
        let symbols = ["___gcov_dump", "___gcov_reset", "_writeout_fn_list", "_reset_fn_list"];
        link.job_args.extend(symbols.into_iter().flat_map(|symbol| ["-exported_symbol", symbol]), arg);
    }
}

fn add_system_libraries(link: &mut Link, target: Target, forced: bool) {
    let job = link.job;
    job.toolchain.get_runtime_library(&job.context);
    if [O::r#static, O::fapple_kext, O::mkernel].into_iter().any(|opt| link.has(opt)) {
        return if forced {
            add_runtime_if_present(link, "builtins")
        };
    }
    if let Some(arg) = link.args.last(O::static_libgcc) {
        return job.diagnostics.error(format!("unsupported option '{arg}'"));
    }
    if let Err(name) = get_sanitizers(link) {
        return job.diagnostics.error(format!("static {name}Sanitizer runtime is not supported on darwin"));
    }
    if xray::check_value(&job.context).is_some() {
        ["xray", "xray-basic", "xray-fdr"].into_iter().for_each(|component| add_runtime_if_present(link, component));
    }
    match target.platform {
        Platform::DriverKit if link.has(O::nodriverkitlib) => {}
        Platform::DriverKit => link.add_args(DefaultRule::SystemLibraries, "-framework DriverKit"),
        _ => link.add_args(DefaultRule::Libc, "-lSystem"),
    }
    if target.is_mac_before(10, 6)
        || (target.is_ios_device() && target.is_ios_before(5, 0) && link.triple.arch() != Arch::AArch64)
    {
        link.add_args(DefaultRule::DeploymentTarget, "-lgcc_s.1");
    }
    add_runtime_if_present(link, "builtins");
}

/// The error names a sanitizer that has no static runtime.
fn get_sanitizers(link: &mut Link) -> Result<(), &'static str> {
    let requested = SanitizerArgs::parse(&link.job.context);
    let (realtime, ubsan, origin) =
        (requested.has(const { Sanitizers::of("realtime") }), requested.needs_ubsan_runtime(), requested.origin);
    let always_shared = [
        (ubsan, "UndefinedBehavior"),
        (realtime, "Realtime"),
        (requested.has(ADDRESS), "Address"),
        (requested.has(THREAD), "Thread"),
    ];
    always_shared.into_iter().find(|row| row.0 && !requested.shared_runtime).map_or(Ok(()), |row| Err(row.1))?;
    let stable =
        requested.has(ADDRESS) && link.args.enabled(O::fsanitize_stable_abi, O::fno_sanitize_stable_abi).is_some();
    let runtimes = [
        (stable, "asan_abi", Linkage::Static),
        (requested.has(ADDRESS) && !stable, "asan", Linkage::Shared),
        (realtime, "rtsan", Linkage::Shared),
        (requested.needs_leak_runtime(), "lsan", Linkage::Shared),
        (ubsan, if requested.minimal_runtime { "ubsan_minimal" } else { "ubsan" }, Linkage::Shared),
        (requested.has(THREAD), "tsan", Linkage::Shared),
        (requested.has(TYPE), "tysan", Linkage::Shared),
        (requested.has(FUZZER) && !link.has(O::dynamiclib), "fuzzer", Linkage::Static),
        (requested.statistics, "stats_client", Linkage::Static),
        (requested.statistics, "stats", Linkage::Shared),
    ];
    let requested_value = runtimes.into_iter().filter(|row| row.0 && requested.links_runtimes);
    for (_, component, linkage) in requested_value {
        link.add_compiler_rt_args(component, linkage, origin);
        if linkage == Linkage::Shared {
            link.job_args.extend(
                ["-rpath", "@executable_path", "-rpath", &path::join([&link.job.config.resource_dir, "lib/darwin"])]
                    .map(String::from),
                origin,
            );
        } else if component == "fuzzer" && !link.job.context.links_cxx_library() {
            link.job.toolchain.add_cxx_libraries(&link.job.context, &mut link.job_args);
        }
    }
    if requested.memory_profile && limits_exports(link) {
        link.add_args(origin, "-exported_symbol ___memprof_default_options_str");
    }
    Ok(())
}

fn limits_exports(link: &Link) -> bool {
    let limits = |arg: &options::Arg| {
        arg.is(O::exported__symbols__list)
            || arg.has_value("-exported_symbols_list")
            || arg.has_value("-exported_symbol")
    };
    link.args.peek_all([O::exported__symbols__list, O::Wl_COMMA, O::Xlinker]).any(limits)
}

pub fn add_cxx_libraries(context: &ToolchainContext, job_args: &mut ArgList) {
    if context.toolchain.get_cxx_library(context) == CxxLibrary::Libcxx {
        return crate::toolchain::libraries::link_cxx_library(context, job_args);
    }
    // Old systems have the library under its numbered name only.
    let numbered = context.args.value(O::isysroot).into_iter().chain(["/"]).find_map(|root| {
        let [plain, numbered] =
            ["usr/lib/libstdc++.dylib", "usr/lib/libstdc++.6.dylib"].map(|file| path::join([root, file]));
        (!context.config.host.exists(&plain)).then(|| context.config.filter_existing(numbered)).flatten()
    });
    job_args.push(numbered.unwrap_or_else(|| "-lstdc++".into()), DefaultRule::CxxLibrary);
}

pub fn add_kernel_libraries(context: &ToolchainContext, target: Target, job_args: &mut ArgList) {
    let (directory, origin) =
        (format!("{}/lib/darwin", context.config.resource_dir), Origin::Default(DefaultRule::KernelExtension));
    let suffix = match target.platform {
        _ if target.environment_kind != EnvironmentKind::Native => "",
        Platform::WatchOs => "_watchos",
        Platform::TvOs => "_tvos",
        Platform::Ios => "_ios",
        // With no library to add to it, clang passes on the directory.
        Platform::DriverKit => return job_args.extend(context.config.filter_existing(directory), origin),
        Platform::XrOs => return,
        Platform::MacOs => "",
    };
    job_args.extend(context.config.filter_existing(format!("{directory}/libclang_rt.cc_kext{suffix}.a")), origin);
}
