//! NetBSD.

use options::Opt as O;
use plan::{ArgList, DefaultRule};
use triple::{Arch, Environment as E, Triple};

use crate::toolchain::{Base, Command, DriverContext, JobContext, ToolchainContext, include};
use crate::toolchains::gnu;
use crate::toolchains::unix::System;
use crate::tools::link::Link;
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::defaults::{CxxLibrary, Defaults, ExceptionModel, UnwindTables};
use crate::types::sanitizers::Sanitizers as S;

pub const NETBSD: System = System {
    tool_names: ["netbsd::Linker", "netbsd::Assembler"],
    defaults: |triple, gnu| Defaults {
        math_errno: false,
        unwind_tables: UnwindTables::Asynchronous,
        exception_model: triple.is_arm_or_thumb().then_some(ExceptionModel::Dwarf),
        cxx_library: if is_built_with_clang(triple) { CxxLibrary::Libcxx } else { CxxLibrary::Libstdcxx },
        objc_nonfragile_abi: true,
        ..gnu
    },
    paths: |driver, _, base| paths(driver, base),
    link: |job, _| link(job),
    assemble: super::assemble::assemble,
    target_options: add_target_args,
    libcxx_includes: |context, job_args| {
        let directories = [
            format!("{}/../include/c++/v1", context.config.installation.directory),
            context.config.join_sysroot("/usr/include/c++/v1"),
            context.config.join_sysroot("/usr/include/c++"),
        ];
        directories
            .into_iter()
            .find(|directory| context.config.host.exists(&format!("{directory}/__config")))
            .into_iter()
            .for_each(|directory| include::add_system_args(job_args, directory));
    },
    libstdcxx_includes: |context, _, job_args| {
        include::add_libstdcxx_if_present(context, job_args, context.config.join_sysroot("/usr/include/g++"))
    },
    sanitizers: |triple| {
        const { S::of("address pointer-compare pointer-subtract leak safe-stack scudo vptr") }.when(triple.is_x86())
            | const { S::of("dataflow fuzzer fuzzer-no-link hwaddress kernel-address kernel-hwaddress kernel-memory memory thread") }.when(triple.arch() == Arch::X86_64)
    },
    ..System::DEFAULT
};

/// These ports have libc++ and compiler-rt in place of GCC's libraries.
fn is_built_with_clang(triple: &Triple) -> bool {
    triple.is_x86()
        || triple.is_arm_or_thumb()
        || triple.is_ppc64()
        || triple.is_riscv()
        || matches!(triple.arch(), Arch::AArch64 | Arch::AArch64Be | Arch::Ppc | Arch::Sparc | Arch::SparcV9)
}

fn get_arm_abi(triple: &Triple) -> &'static str {
    match triple.environment() {
        E::Eabi | E::GnuEabi => "eabi",
        E::EabiHf | E::GnuEabiHf => "eabihf",
        _ => "oabi",
    }
}

/// A 64-bit system keeps the libraries of its 32-bit relative in a directory of their own.
fn paths(driver: &DriverContext, base: &mut Base) {
    let (args, triple) = (&driver.config.command_line.args, &base.triple);
    if args.has(O::nostdlib) {
        return;
    }
    let compatible = match triple.arch() {
        Arch::X86 => Some("i386"),
        Arch::Ppc => Some("powerpc"),
        Arch::Sparc => Some("sparc"),
        _ if triple.is_mips64() => args.value(O::mabi_EQ).filter(|abi| matches!(*abi, "o32" | "64")),
        _ => triple.is_arm_or_thumb().then(|| get_arm_abi(triple)),
    };
    base.file_paths.extend(compatible.map(|name| driver.config.join_sysroot(&format!("/usr/lib/{name}"))));
    base.file_paths.push(driver.config.join_sysroot("/usr/lib"));
}

fn add_target_args(context: &ToolchainContext, job_args: &mut ArgList) {
    let sanitizers = SanitizerArgs::parse(context);
    job_args.push_if("-D_REENTRANT", sanitizers.enabled.any().then_some(sanitizers.origin));
}

fn add_emulation_args(link: &mut Link) {
    let (job, triple) = (link.job, link.triple);
    let abi = job.args.peek(O::mabi_EQ).map_or("", |arg| arg.value());
    let name = match triple.arch() {
        _ if triple.is_arm_or_thumb() => {
            let big = !triple.is_little_endian();
            link.add_args(
                DefaultRule::Architecture,
                if big && job.context.target().needs_be8() && !link.has(O::r) { "--be8" } else { "" },
            );
            format!(
                "armelf{}_nbsd{}",
                if big { "b" } else { "" },
                format!("_{}", get_arm_abi(triple)).replace("_oabi", "")
            )
        }
        _ if triple.is_mips64() && matches!(abi, "32" | "64") => {
            format!("elf{abi}{}tsmip", if triple.is_little_endian() { "l" } else { "b" })
        }
        Arch::Ppc => "elf32ppc_nbsd".into(),
        Arch::Ppc64 | Arch::Ppc64Le => "elf64ppc".into(),
        Arch::X86 | Arch::RiscV32 | Arch::RiscV64 | Arch::Sparc | Arch::SparcV9 => {
            gnu::get_emulation(&job.context).unwrap_or_default().into()
        }
        _ => return,
    };
    link.job_args.pair("-m", name, job.context.get_triple_origin());
}

fn link(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    let (shared, is_static, pie) = (link.has(O::shared), link.has(O::r#static), link.has(O::pie));
    link.add_sysroot_args();
    link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr");
    let is_dynamic = link.add_static_or_dynamic_args();
    if is_dynamic || is_static {
        link.pass(O::pie);
    }
    link.add_args(
        link.get_origin(O::r#static, DefaultRule::DynamicLinker),
        match (is_dynamic, is_static && pie) {
            (true, _) => "-dynamic-linker /libexec/ld.elf_so",
            (_, true) => "--no-dynamic-linker",
            _ => "",
        },
    );
    add_emulation_args(&mut link);
    link.add_relaxation_args(&[Arch::RiscV32, Arch::RiscV64]);
    link.add_output_args();
    if link.should_link_start_files() {
        link.add_files(if shared { "crti.o" } else { "crt0.o crti.o" });
        link.add_files(if shared || pie { "crtbeginS.o" } else { "crtbegin.o" });
    }
    link.pass([O::L, O::T_Group, O::s, O::t]);
    link.add_library_paths();
    let instrumented = [link.add_sanitizers_args(), link.add_xray_args()];
    link.add_inputs();
    if SanitizerArgs::parse(&job.context).shared_runtime {
        link.job_args.pair(
            "-rpath",
            job.toolchain.get_compiler_rt_directory(&job.context),
            job.context.get_origin(O::shared_libsan, DefaultRule::DefaultSanitizers),
        );
    }
    if link.should_link_default_libraries() {
        link.add_openmp_args(true, false);
        link.add_cxx_and_math_args("-lm");
        super::add_instrumentation_dependencies_args(&mut link, instrumented);
        link.on(O::pthread, "-lpthread");
        link.add_args(DefaultRule::Libc, "-lc");
        if !is_built_with_clang(job.triple) {
            link.add_args(
                link.get_origin(O::r#static, DefaultRule::RuntimeLibrary),
                if is_static { "-lgcc_eh -lc -lgcc" } else { "-lgcc --as-needed -lgcc_s --no-as-needed" },
            );
        }
    }
    if link.should_link_start_files() {
        link.add_files(if shared || pie { "crtendS.o crtn.o" } else { "crtend.o crtn.o" });
    }
    link.add_profile_runtime_args();
    link.finish()
}
