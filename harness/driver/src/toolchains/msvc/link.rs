//! Links with link.exe or lld-link.

use options::{Opt as O, Warning};
use plan::{DefaultRule, WithOrigin};
use release::Behavior;
use triple::Arch;

use super::Msvc;
use crate::config::command_line::Mode;
use crate::detect::msvc::{Sdk, get_dia_sdk, get_legacy_architecture};
use crate::toolchain::{Command, JobContext, Linkage, Source};
use crate::tools::cc1::{openmp, profile};
use crate::tools::link::{Link, link_runtimes};
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::offload::Model;
use crate::types::path;
use crate::types::sanitizer_kinds::{ADDRESS, FUZZER};

pub fn link(msvc: &Msvc, job: &JobContext) -> Vec<Command> {
    let (mut link, args, image) = (Link::new(job), job.args, job.output.path());
    link.job_args.push(format!("-out:{image}"), job.output.origin);
    if !link.on(O::marm64x, "-machine:arm64x") && job.triple.is_arm64ec() {
        link.add_args(DefaultRule::LinkerEmulation, "-machine:arm64ec");
    }
    link.job_args.push_if("--dependent-lib=amath", args.last(O::fveclib).filter(|arg| arg.value() == "ArmPL"));
    if !link.has([O::nostdlib, O::nostartfiles]) && !matches!(job.config.mode, Mode::Cl | Mode::Flang) {
        link.add_args(DefaultRule::MsvcStaticRuntime, "-defaultlib:libcmt -defaultlib:oldnames");
    }
    add_library_paths(msvc, &mut link);
    link.add_args(DefaultRule::LinkerDefault, "-nologo");
    link.on([O::g_Group, O::_SLASH_Z7], "-debug");
    link.on([O::fms_hotpatch, O::_SLASH_hotpatch], "-functionpadmin");
    link.job_args.push_if(
        "-Brepro",
        args.flag(O::mincremental_linker_compatible, O::mno_incremental_linker_compatible, true).off(),
    );
    if link.on([O::_SLASH_LD, O::_SLASH_LDd, O::shared], "-dll") {
        link.job_args.push(format!("-implib:{}", path::with_extension(image, "lib")), job.output.origin);
    }
    add_fuzzer_runtime_args(&mut link);
    add_address_runtime_args(&mut link);
    if let Some(arg) = job.context.lto.and_then(|_| profile::get_sample_profile_arg(args)) {
        link.job_args.push(format!("-lto-sample-profile:{}", arg.value()), arg);
    }
    args.render_all_values(O::_SLASH_link, &mut link.job_args);
    add_guards_args(&mut link);
    add_openmp_runtime_args(&mut link);
    if !link.has(O::nostdlib) {
        link.add_runtime_libraries();
    }
    let linker = match args.value(O::fuse_ld_EQ).unwrap_or(&job.config.profile.linker) {
        "" if job.config.has(Behavior::MsvcLinkerSelection)
            && (args.has(crate::tools::cc1::debug::DWARF_FLAGS) || args.has(O::marm64x)) =>
        {
            "lld-link"
        }
        "" => "link",
        name if name.eq_ignore_ascii_case("lld") => "lld-link",
        name => name,
    };
    if linker == "lld-link" {
        args.all(O::vfsoverlay).for_each(|arg| link.job_args.push(format!("/vfsoverlay:{}", arg.value()), arg));
        link.job_args.push_if(
            format!("/dwodir:{image}_dwo"),
            job.context.lto.and_then(|_| args.enabled(O::gsplit_dwarf, O::gno_split_dwarf)),
        );
    }
    for input in job.inputs {
        match &input.source {
            Source::Option(arg) if arg.is(O::l) => {
                link.job_args.push(format!("{}.lib", arg.value().strip_suffix(".lib").unwrap_or(arg.value())), arg)
            }
            _ => input.render(&mut link.job_args),
        }
    }
    link_runtimes(&mut link);
    link.add_profile_runtime_args();
    if !linker.eq_ignore_ascii_case("link") {
        return link.finish_with(job.context.find_program(linker));
    }
    let (program, sanitizers) = (get_microsoft_linker(msvc, job), SanitizerArgs::parse(&job.context));
    link.job_args.push_if("/INFERASANLIBS:NO", sanitizers.has(ADDRESS).then_some(sanitizers.origin));
    link.finish_with(WithOrigin::new(
        program,
        job.context.get_origin([O::_SLASH_winsysroot, O::_SLASH_vctoolsdir], DefaultRule::TargetDefault),
    ))
}

/// Not looked for on `PATH`, where another program may have its name.
fn get_microsoft_linker(msvc: &Msvc, job: &JobContext) -> String {
    let runnable = |program: String| job.config.host.is_executable(&program).then_some(program);
    let program = runnable(path::join([&msvc.tools.get_programs(job.triple.arch()), "link.exe"]))
        .unwrap_or_else(|| "link.exe".into());
    if !msvc.tools.directory.is_empty() || job.config.host.is_executable(&program) {
        return program;
    }
    let beside_compiler = runnable(job.context.find_program("cl.exe").value)
        .map(|compiler| path::join([path::parent(&compiler), "link.exe"]));
    if beside_compiler.clone().and_then(runnable).is_none() {
        let text = "unable to find a Visual Studio installation; try running Clang from a developer command prompt";
        job.diagnostics.warn(Warning::MsvcNotFound, text);
    }
    beside_compiler.unwrap_or(program)
}

fn add_library_paths(msvc: &Msvc, link: &mut Link) {
    let (job, arch) = (link.job, link.triple.arch());
    let mut directories =
        Vec::from_iter(get_dia_sdk(job.args).map(|sdk| path::join([&sdk, "lib", get_legacy_architecture(arch)])));
    let unset = job.config.host.variable("LIB").is_none();
    if unset || link.has([O::_SLASH_vctoolsdir, O::_SLASH_vctoolsversion, O::_SLASH_winsysroot]) {
        directories.extend(["", "atlmfc"].map(|part| msvc.tools.get_libraries(part, arch)));
    }
    if let Some(sdk) = Sdk::find(job.config.host, job.args) {
        directories.extend(
            msvc.tools.uses_universal_runtime(job.config.host).then(|| sdk.get_libraries("ucrt", arch)).flatten(),
        );
        directories.extend(sdk.get_libraries("um", arch));
    }
    directories.into_iter().for_each(|directory| {
        link.add_arg(
            link.get_origin(
                [O::_SLASH_winsysroot, O::_SLASH_vctoolsdir, O::_SLASH_winsdkdir],
                DefaultRule::LibraryPath,
            ),
            format!("-libpath:{directory}"),
        )
    });
    if !job.config.is_cl() {
        job.args.all(O::L).for_each(|arg| link.job_args.push(format!("-libpath:{}", arg.value()), arg));
    }
    link.add_fortran_runtime_args();
    if job.config.has(Behavior::SyclRuntime) && job.driver.model() == Some(Model::Sycl) {
        job.context.refuse("linking SYCL");
    }
    let runtimes =
        msvc.base.library_paths.iter().cloned().chain([job.toolchain.get_compiler_rt_directory(&job.context)]);
    runtimes
        .filter(|directory| job.config.host.exists(directory))
        .for_each(|directory| link.job_args.push(format!("-libpath:{directory}"), job.driver.record_probe(&directory)));
}

fn format_whole_archive(job: &JobContext, component: &str) -> String {
    format!("-wholearchive:{}", job.context.get_compiler_rt(component, Linkage::Static))
}

fn add_fuzzer_runtime_args(link: &mut Link) {
    let sanitizers = SanitizerArgs::parse(&link.job.context);
    if sanitizers.has(FUZZER) {
        link.job_args
            .extend((!link.has(O::shared)).then(|| format_whole_archive(link.job, "fuzzer")), sanitizers.origin);
        link.add_args(sanitizers.origin, "-debug -incremental:no");
    }
}

fn add_address_runtime_args(link: &mut Link) {
    let (job, sanitizers) = (link.job, SanitizerArgs::parse(&link.job.context));
    let origin = sanitizers.origin;
    if !sanitizers.has(ADDRESS) {
        return;
    }
    link.add_args(origin, "-debug -incremental:no");
    link.add_compiler_rt_args("asan_dynamic", Linkage::Static, origin);
    let macros = job.args.values(O::D);
    if link.has([O::_SLASH_MD, O::_SLASH_MDd]) || macros.contains(&"_DLL") {
        let interceptor = if job.triple.arch() == Arch::X86 {
            "-include:___asan_seh_interceptor"
        } else {
            "-include:__asan_seh_interceptor"
        };
        link.job_args.extend([interceptor.to_owned(), format_whole_archive(job, "asan_dynamic_runtime_thunk")], origin);
    } else {
        link.job_args.push(format_whole_archive(job, "asan_static_runtime_thunk"), origin);
    }
}

fn add_guards_args(link: &mut Link) {
    for arg in link.args.peek_all(O::_SLASH_guard) {
        match &*arg.value().to_ascii_lowercase() {
            "cf" | "cf,nochecks" => link.add_args(arg, "-guard:cf"),
            value @ ("cf-" | "ehcont" | "ehcont-") => link.job_args.push(format!("-guard:{value}"), arg),
            _ => {}
        }
    }
}

fn add_openmp_runtime_args(link: &mut Link) {
    let Some(arg) = openmp::get_enabling_arg(&link.job.context) else { return };
    link.add_args(arg, "-nodefaultlib:vcomp.lib -nodefaultlib:vcompd.lib");
    link.job_args.push(format!("-libpath:{}/../lib", link.job.config.installation.directory), arg);
    match openmp::get_runtime(&link.job.context) {
        Some(openmp::Runtime::Llvm) => link.add_args(arg, "-defaultlib:libomp.lib"),
        Some(openmp::Runtime::Intel) => link.add_args(arg, "-defaultlib:libiomp5md.lib"),
        _ => {}
    }
}
