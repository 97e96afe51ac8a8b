//! OpenBSD.

use options::Opt as O;
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::Arch;

use crate::toolchain::{Command, JobContext, Linkage, ToolchainContext, runtime};
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary, StackProtector, UnwindTables};
use crate::types::path;
use crate::types::sanitizers::Sanitizers as S;

pub const OPENBSD: System = System {
    tool_names: ["openbsd::Linker", "openbsd::Assembler"],
    defaults: |triple, gnu| Defaults {
        pie: true,
        math_errno: false,
        unwind_tables: if triple.arch() == Arch::Arm { UnwindTables::None } else { UnwindTables::Asynchronous },
        stack_protector: StackProtector::Strong,
        dwarf_version: 2,
        links_bitcode: true,
        runtime_library: RuntimeLibrary::CompilerRt,
        cxx_library: CxxLibrary::Libcxx,
        objc_nonfragile_abi: true,
        outlined_atomics: true,
        ..gnu
    },
    link: |job, _| link(job),
    assemble: super::assemble::assemble,
    cxx_libraries: add_cxx_libraries,
    compiler_rt: get_compiler_rt,
    sanitizers: |triple| {
        const { S::of("vptr fuzzer fuzzer-no-link") }.when(triple.is_x86())
            | const { S::of("kernel-address") }.when(triple.arch() == Arch::X86_64)
    },
    ..System::DEFAULT
};

fn add_cxx_libraries(context: &ToolchainContext, job_args: &mut ArgList) {
    let suffix = if context.args.has(O::pg) { "_p" } else { "" };
    job_args.push(format!("-lc++{suffix}"), DefaultRule::CxxLibrary);
    job_args.push_if("-lc++experimental", context.args.last(O::fexperimental_library));
    job_args.extend([format!("-lc++abi{suffix}"), format!("-lpthread{suffix}")], DefaultRule::CxxLibrary);
}

/// The base system's own copies come first.
fn get_compiler_rt(context: &ToolchainContext, component: &str, linkage: Linkage) -> String {
    let builtins =
        (component == "builtins").then(|| path::join([&context.config.sysroot, "/usr/lib/libcompiler_rt.a"]));
    let mut local = builtins.into_iter().chain([path::join([
        &context.config.resource_dir,
        "lib",
        &context.get_compiler_rt_name(component, linkage, false),
    ])]);
    local
        .find(|file| context.config.host.exists(file))
        .unwrap_or_else(|| runtime::get_compiler_rt(context, component, linkage))
}

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new_claiming_compile_args(job);
    let (shared, profiled, fixed) = (link.has(O::shared), link.has(O::pg), link.has([O::no_pie, O::nopie]));
    link.add_sysroot_args();
    if job.triple.is_mips64() {
        link.add_args(DefaultRule::Architecture, if job.triple.is_little_endian() { "-EL" } else { "-EB" });
    }
    if !link.has(O::nostdlib) && !shared && !link.has(O::r) {
        link.add_args(DefaultRule::EntryPoint, "-e __start");
    }
    link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr");
    if link.add_static_or_dynamic_args() {
        link.add_args(DefaultRule::DynamicLinker, "-dynamic-linker /usr/libexec/ld.so");
    }
    let has_static_pie = job.config.has(Behavior::OpenBsdStaticPie);
    if !link.on(O::pie, "-pie") && has_static_pie && !(shared || profiled || fixed || link.has(O::r)) {
        link.on(O::r#static, "-pie");
    }
    link.on([O::no_pie, O::nopie, O::pg], if has_static_pie { "-no-pie" } else { "-nopie" });
    link.add_relaxation_args(&[Arch::LoongArch64, Arch::RiscV64]);
    link.add_output_args();
    if link.should_link_start_files() {
        let entry = if profiled {
            "gcrt0.o"
        } else if link.has(O::r#static) && !fixed {
            "rcrt0.o"
        } else {
            "crt0.o"
        };
        link.add_files(&if shared { "crtbeginS.o".into() } else { format!("{entry} crtbegin.o") });
    }
    link.pass(O::L);
    link.add_library_paths();
    link.pass([O::T_Group, O::s, O::t]);
    link.add_lto_args();
    let [sanitized, traced] = [link.add_sanitizers_args(), link.add_xray_args()];
    link.add_inputs();
    if link.should_link_default_libraries() {
        link.add_openmp_args(true, false);
        link.add_cxx_and_math_args(if profiled { "-lm_p" } else { "-lm" });
        for instrumented in [[sanitized, false], [false, traced]].into_iter().filter(|pair| pair.contains(&true)) {
            link.add_compiler_rt_args("builtins", Linkage::Static, DefaultRule::RuntimeLibrary);
            super::add_instrumentation_dependencies_args(&mut link, instrumented);
        }
        link.add_args(DefaultRule::RuntimeLibrary, "-lcompiler_rt");
        link.on(O::pthread, if profiled && !shared { "-lpthread_p" } else { "-lpthread" });
        link.add_args(
            DefaultRule::Libc,
            if shared {
                "-lcompiler_rt"
            } else if profiled {
                "-lc_p -lcompiler_rt"
            } else {
                "-lc -lcompiler_rt"
            },
        );
    }
    if link.should_link_start_files() {
        link.add_file(if shared { "crtendS.o" } else { "crtend.o" });
    }
    link.add_profile_runtime_args();
    link.finish()
}
