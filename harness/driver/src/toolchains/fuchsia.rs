//! Fuchsia.

use std::rc::Rc;

use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule};
use target::Tool;
use triple::{Arch, Triple};

use crate::detect::gcc::{Multilib, Multilibs};
use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, get_target_directory, include,
};
use crate::toolchains::gnu;
use crate::tools::link::Link;
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::action_kind::Step;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary, StackProtector, UnwindTables};
use crate::types::path;
use crate::types::sanitizer_kinds::{ADDRESS, HWADDRESS, SAFE_STACK, THREAD};
use crate::types::sanitizers::Sanitizers;

/// The builds of the C++ library, by rising priority.
const VARIANTS: [(&str, &str); 7] = [
    ("", ""),
    ("/noexcept", "!fexceptions -fno-exceptions"),
    ("/asan", "-fsanitize=address"),
    ("/asan+noexcept", "-fsanitize=address !fexceptions -fno-exceptions"),
    ("/hwasan", "-fsanitize=hwaddress"),
    ("/hwasan+noexcept", "-fsanitize=hwaddress !fexceptions -fno-exceptions"),
    ("/compat", "-fc++-abi=itanium"),
];

struct Fuchsia {
    base: Base,
    multilibs: Multilibs,
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let defaults = Defaults {
        pie: true,
        math_errno: false,
        unwind_tables: UnwindTables::Asynchronous,
        stack_protector: StackProtector::Strong,
        links_bitcode: true,
        linker: "ld.lld",
        runtime_library: RuntimeLibrary::CompilerRt,
        cxx_library: CxxLibrary::Libcxx,
        outlined_atomics: true,
        ..Defaults::plain(&triple)
    };
    let mut fuchsia = Fuchsia { base: gnu::base(driver, args, triple, defaults), multilibs: Multilibs::default() };
    fuchsia.base.file_paths.extend((!driver.config.sysroot.is_empty()).then(|| driver.config.join_sysroot("lib")));
    let context = ToolchainContext::new(driver, &fuchsia, args);
    let (sanitizers, exceptions) =
        (SanitizerArgs::parse(&context), args.flag(O::fexceptions, O::fno_exceptions, true).value);
    let is_itanium = args.value(O::fcxx_abi_EQ) == Some("itanium");
    let holds = |flag: &str| match flag {
        "fexceptions" => exceptions,
        "fno-exceptions" => !exceptions,
        "fsanitize=address" => sanitizers.has(ADDRESS),
        "fsanitize=hwaddress" => sanitizers.has(HWADDRESS),
        _ => is_itanium,
    };
    if let Some(directory) = context.get_library_directory() {
        let installed =
            VARIANTS.into_iter().filter(|(suffix, _)| driver.config.host.exists(&[&directory, *suffix].concat()));
        fuchsia.multilibs =
            Multilibs::select(installed.map(|(suffix, flags)| Multilib::new(suffix, flags)).collect(), holds)
                .unwrap_or_default();
        let suffix = &fuchsia.multilibs.selected.gcc_suffix;
        fuchsia.base.file_paths.splice(..0, (!suffix.is_empty()).then(|| directory + suffix));
    }
    Rc::new(fuchsia)
}

fn link(job: &JobContext) -> Vec<Command> {
    let (mut link, linker, sanitizers) =
        (Link::new_claiming_compile_args(job), job.context.get_linker(), SanitizerArgs::parse(&job.context));
    job.args.claim([O::nolibc, O::static_libstdcxx, O::pthread, O::pthreads]);
    let is_program = !link.has(O::shared) && !link.has(O::r);
    link.add_args(DefaultRule::LinkerDefault, "-z max-page-size=4096 -z now -z start-stop-visibility=hidden");
    if path::file_name(&linker.path).starts_with("ld.lld") {
        link.add_args(
            DefaultRule::LinkerDefault,
            "-z rodynamic -z separate-loadable-segments -z rel --pack-dyn-relocs=relr",
        );
    }
    link.add_sysroot_args();
    link.add_args(DefaultRule::RelocationModel, if is_program { "-pie" } else { "" });
    link.on(O::rdynamic, "-export-dynamic");
    link.on(O::s, "-s");
    if !link.on(O::r, "-r") {
        link.add_args(DefaultRule::BuildId, "--build-id --hash-style=gnu");
    }
    if job.triple.arch() == Arch::AArch64 {
        let affected = job
            .context
            .target()
            .get_cpu(Tool::Compiler)
            .is_none_or(|cpu| matches!(&*cpu.value, "generic" | "cortex-a53"));
        link.add_args(DefaultRule::LinkerDefault, "--execute-only");
        link.job_args.push_if(
            "--fix-cortex-a53-843419",
            job.args.flag(O::mfix_cortex_a53_843419, O::mno_fix_cortex_a53_843419, true).on().filter(|_| affected),
        );
    }
    link.add_args(DefaultRule::UnwindTableHeader, "--eh-frame-hdr");
    _ = link.on(O::r#static, "-Bstatic") || link.on(O::shared, "-shared");
    if is_program {
        let variants = [(ADDRESS, "asan/"), (HWADDRESS, "hwasan/"), (THREAD, "tsan/")].into_iter();
        let variant: String =
            variants.filter(|row| sanitizers.has(row.0) && sanitizers.shared_runtime).map(|row| row.1).collect();
        link.job_args.pair(
            "-dynamic-linker",
            format!("{}{variant}ld.so.1", job.config.dyld_prefix),
            DefaultRule::DynamicLinker,
        );
    }
    link.add_relaxation_args(&[Arch::RiscV64]);
    link.add_output_args();
    if link.should_link_start_files() && is_program {
        link.add_file("Scrt1.o");
    }
    link.pass([O::L, O::u]);
    link.add_library_paths();
    link.add_lto_args();
    link.compress_debug_sections();
    link.add_inputs();
    if link.should_link_default_libraries() {
        link.on(O::r#static, "-Bdynamic");
        if job.context.links_cxx_library() {
            link.add_args(DefaultRule::CxxLibrary, "--push-state --as-needed");
            link.add_cxx_library_args();
            link.add_args(link.get_origin(O::driver_mode, DefaultRule::Libm), "-lm --pop-state");
        }
        link.add_sanitizers_args();
        link.add_xray_args();
        link.add_profile_runtime_args();
        link.add_runtime_libraries();
        link.on([O::pthread, O::pthreads], "-lpthread");
        link.on(O::fsplit_stack, "--wrap=pthread_create");
        link.add_args(DefaultRule::Libc, if link.has(O::nolibc) { "" } else { "-lc" });
    }
    link.finish_with(linker.program())
}

impl Toolchain for Fuchsia {
    fn base(&self) -> &Base {
        &self.base
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        link(job)
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        match step {
            Step::Link => Some("fuchsia::Linker"),
            Step::Assemble => Some("clang::as"),
            Step::Archive => Some("fuchsia::StaticLibTool"),
            _ => None,
        }
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        gnu::add_target_args(&job.context, job_args);
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if include::start(context, job_args) && !context.config.sysroot.is_empty() {
            include::add_extern_c_args(job_args, context.config.join_sysroot("include"));
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        let parent = path::join([&context.config.installation.directory, "../include"]);
        let version = include::should_include_cxx_headers(context)
            .then(|| self.get_cxx_library(context))
            .and_then(|_| include::get_libcxx_version(context, &parent));
        let Some(version) = version else { return };
        if let Some(directory) = get_target_directory(context.driver, context.triple, &parent) {
            let variant = Some(&*self.multilibs.selected.gcc_suffix).filter(|suffix| !suffix.is_empty());
            variant.into_iter().chain([""]).for_each(|suffix| {
                _ = include::add_system_if_present(context, job_args, path::join([&directory, suffix, "c++", &version]))
            });
        }
        include::add_system_args(job_args, path::join([&parent, "c++", &version]));
    }

    fn get_runtime_library(&self, context: &ToolchainContext) -> RuntimeLibrary {
        crate::toolchain::libraries::require_compiler_rt(context, "Fuchsia")
    }

    fn get_cxx_library(&self, context: &ToolchainContext) -> CxxLibrary {
        crate::toolchain::libraries::require_libcxx(context)
    }

    fn get_sanitizers(&self) -> Sanitizers {
        let local = const {
            Sanitizers::of("address hwaddress pointer-compare pointer-subtract fuzzer fuzzer-no-link leak scudo thread")
        };
        Sanitizers::without_runtime(&self.base.triple) | local | SAFE_STACK.when(self.base.triple.is_x86())
    }

    fn default_sanitizers(&self) -> Sanitizers {
        let shadowed = matches!(self.base.triple.arch(), Arch::AArch64 | Arch::RiscV64);
        SAFE_STACK.when(self.base.triple.is_x86()) | const { Sanitizers::of("shadow-call-stack") }.when(shadowed)
    }

    fn get_selected_multilibs(&self) -> Vec<Multilib> {
        vec![self.multilibs.selected.clone()]
    }

    fn get_multilibs(&self) -> Multilibs {
        self.multilibs.clone()
    }
}
