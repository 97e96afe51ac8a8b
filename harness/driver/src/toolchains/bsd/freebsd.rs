//! FreeBSD.

use options::Opt as O;
use plan::DefaultRule;
use triple::{Arch, Triple};

use crate::toolchain::{Command, JobContext, ToolchainContext, libraries};
use crate::toolchains::gnu;
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary, UnwindTables};
use crate::types::sanitizers::Sanitizers as S;

pub const FREEBSD: System = System {
    tool_names: ["freebsd::Linker", "freebsd::Assembler"],
    defaults: |_, gnu| Defaults {
        math_errno: false,
        runtime_library: RuntimeLibrary::CompilerRt,
        unwind_tables: UnwindTables::Asynchronous,
        dwarf_version: 4,
        standalone_debug: true,
        links_bitcode: true,
        cxx_library: CxxLibrary::Libcxx,
        objc_nonfragile_abi: true,
        outlined_atomics: true,
        ..gnu
    },
    paths: |driver, _, base| {
        let compatible =
            base.triple.is_32_bit() && driver.config.host.exists(&driver.config.join_sysroot("/usr/lib32/crt1.o"));
        base.file_paths.push(driver.config.join_sysroot(if compatible { "/usr/lib32" } else { "/usr/lib" }));
    },
    link: |job, _| link(job),
    assemble: super::assemble::assemble,
    cxx_libraries: |context, job_args| {
        if is_profiled(context) {
            job_args.push("-lc++_p", context.get_origin(O::pg, DefaultRule::DefaultSanitizers))
        } else {
            libraries::link_cxx_library(context, job_args)
        }
    },
    is_pie_default: |context| crate::tools::sanitizer::SanitizerArgs::parse(context).needs_pie(),
    sanitizers: get_sanitizers,
    ..System::DEFAULT
};

fn get_sanitizers(triple: &Triple) -> S {
    let wide = matches!(triple.arch(), Arch::X86_64 | Arch::AArch64);
    const EVERYWHERE: S = S::of("address pointer-compare pointer-subtract vptr");
    EVERYWHERE
        | const { S::of("leak thread") }.when(wide || triple.is_mips64())
        | const { S::of("safe-stack fuzzer fuzzer-no-link") }.when(wide || triple.arch() == Arch::X86)
        | const { S::of("kernel-address kernel-memory memory") }.when(wide)
}

/// FreeBSD 14 dropped the libraries built for `-pg`.
fn is_profiled(context: &ToolchainContext) -> bool {
    context.args.has(O::pg) && (1..14).contains(&context.triple.os_version().major)
}

fn link(job: &JobContext) -> Vec<Command> {
    let (mut link, triple) = (Link::new_claiming_compile_args(job), job.triple);
    let (shared, is_static) = (link.has(O::shared), link.has(O::r#static));
    link.add_sysroot_args();
    let pie = !shared && (link.has(O::pie) || job.toolchain.is_pie_default(&job.context));
    link.job_args.push_if("-pie", pie.then(|| job.context.get_origin(O::pie, DefaultRule::DefaultSanitizers)));
    link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr");
    if link.add_static_or_dynamic_args() {
        link.add_args(DefaultRule::DynamicLinker, "-dynamic-linker /libexec/ld-elf.so.1");
    }
    if !is_static {
        link.add_args(
            DefaultRule::DynamicLink,
            if triple.arch() == Arch::Arm || triple.is_x86() {
                "--hash-style=both --enable-new-dtags"
            } else {
                "--enable-new-dtags"
            },
        );
    }
    let suffix = match triple.arch() {
        Arch::X86 | Arch::Ppc => Some("_fbsd"),
        Arch::PpcLe | Arch::RiscV64 | Arch::LoongArch64 => Some(""),
        _ => triple.is_mips().then_some("_fbsd"),
    };
    suffix
        .zip(gnu::get_emulation(&job.context))
        .inspect(|(suffix, name)| link.job_args.pair("-m", [*name, suffix].concat(), job.context.get_triple_origin()));
    link.add_relaxation_args(&[Arch::LoongArch64, Arch::RiscV64]);
    job.args
        .last(O::G)
        .filter(|_| triple.is_mips())
        .inspect(|&arg| link.job_args.push(format!("-G{}", arg.value()), arg));
    link.add_output_args();
    if link.should_link_start_files() {
        super::entry_file(&mut link, shared, pie);
        link.add_files(if is_static {
            "crti.o crtbeginT.o"
        } else if shared || pie {
            "crti.o crtbeginS.o"
        } else {
            "crti.o crtbegin.o"
        });
    }
    link.pass(O::L);
    link.add_library_paths();
    link.pass([O::T_Group, O::s, O::t]);
    link.add_lto_args();
    let instrumented = [link.add_sanitizers_args(), link.add_xray_args()];
    link.compress_debug_sections();
    link.add_inputs();
    let profiled = is_profiled(&job.context);
    if link.should_link_default_libraries() {
        let pick = |default, for_profiling| if profiled { for_profiling } else { default };
        let unwinder = if is_static { "-lgcc_eh" } else { pick("--as-needed -lgcc_s --no-as-needed", "-lgcc_eh_p") };
        link.add_openmp_args(true, false);
        link.add_cxx_and_math_args(pick("-lm", "-lm_p"));
        super::add_instrumentation_dependencies_args(&mut link, instrumented);
        link.add_args(DefaultRule::RuntimeLibrary, pick("-lgcc", "-lgcc_p"));
        link.add_args(link.get_origin([O::r#static, O::pg], DefaultRule::RuntimeLibrary), unwinder);
        link.on(O::pthread, pick("-lpthread", "-lpthread_p"));
        link.add_args(DefaultRule::Libc, pick("-lc -lgcc", if shared { "-lc -lgcc_p" } else { "-lc_p -lgcc_p" }));
        link.add_args(link.get_origin([O::r#static, O::pg], DefaultRule::RuntimeLibrary), unwinder);
    }
    if link.should_link_start_files() {
        link.add_files(if shared || pie { "crtendS.o crtn.o" } else { "crtend.o crtn.o" });
    }
    link.add_profile_runtime_args();
    link.finish()
}
