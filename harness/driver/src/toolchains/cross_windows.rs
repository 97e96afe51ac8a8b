//! Windows with the Itanium ABI, or linked with GNU ld.

use std::rc::Rc;

use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule};
use triple::{Arch, Triple};

use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Linkage, Toolchain, ToolchainContext, describe_toolkits, include,
};
use crate::toolchains::gnu;
use crate::tools::link::Link;
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::defaults::{CxxLibrary, Defaults, UnwindTables};
use crate::types::sanitizers::Sanitizers;
use crate::types::tool_kind::ToolKind;
use crate::types::{path, sanitizer_kinds};

struct CrossWindows(Base);

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let wide = triple.arch() == Arch::X86_64;
    let unwind_tables = if wide { UnwindTables::Asynchronous } else { UnwindTables::None };
    let defaults = Defaults {
        is_like_gcc: true,
        pic: wide,
        pie: wide,
        pic_forced: wide,
        unwind_tables,
        gpu_toolkits: false,
        ..Defaults::plain(&triple)
    };
    Rc::new(CrossWindows(gnu::base(driver, args, triple, defaults)))
}

impl Toolchain for CrossWindows {
    fn base(&self) -> &Base {
        &self.0
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        let (mut link, narrow) = (Link::new_claiming_compile_args(job), job.triple.arch() == Arch::X86);
        link.add_sysroot_args();
        link.on(O::pie, "-pie");
        link.on(O::rdynamic, "-export-dynamic");
        link.on(O::s, "--strip-all");
        link.add_args(
            DefaultRule::LinkerEmulation,
            match job.triple.arch() {
                Arch::Arm | Arch::Thumb => "-m thumb2pe",
                Arch::AArch64 => "-m arm64pe",
                Arch::X86 => "-m i386pe",
                Arch::X86_64 => "-m i386pep",
                _ => {
                    job.context.refuse("the linker's emulation");
                    ""
                }
            },
        );
        let shared = link.on(O::shared, "-shared");
        link.add_args(
            link.get_origin(O::r#static, DefaultRule::DynamicLink),
            if link.has(O::r#static) { "-Bstatic" } else { "-Bdynamic" },
        );
        if shared {
            link.add_args(
                link.get_origin(O::shared, DefaultRule::EntryPoint),
                if narrow {
                    "--enable-auto-image-base --entry __DllMainCRTStartup@12"
                } else {
                    "--enable-auto-image-base --entry _DllMainCRTStartup"
                },
            );
        } else if !link.has([O::nostdlib, O::nostartfiles]) {
            link.add_args(
                DefaultRule::EntryPoint,
                if narrow { "--entry _mainCRTStartup" } else { "--entry mainCRTStartup" },
            );
        }
        link.add_args(DefaultRule::LinkerDefault, "--allow-multiple-definition");
        link.add_output_args();
        if shared || link.has(O::rdynamic) {
            link.job_args.pair("--out-implib", path::with_extension(job.output.path(), "lib"), job.output.origin);
        }
        link.pass(O::L);
        link.add_library_paths();
        link.add_inputs();
        if job.context.links_cxx_library() {
            link.add_cxx_library_args();
        }
        if !link.has([O::nostdlib, O::nodefaultlibs]) {
            link.add_args(DefaultRule::Libc, "-lmsvcrt");
            link.add_runtime_libraries();
        }
        let sanitizers = SanitizerArgs::parse(&job.context);
        if sanitizers.has(sanitizer_kinds::ADDRESS) && shared {
            link.add_compiler_rt_args("asan_dll_thunk", Linkage::Static, sanitizers.origin);
        } else if sanitizers.has(sanitizer_kinds::ADDRESS) {
            ["asan_dynamic", "asan_dynamic_runtime_thunk"]
                .into_iter()
                .for_each(|name| link.add_compiler_rt_args(name, Linkage::Static, sanitizers.origin));
            link.job_args.pair(
                "--undefined",
                if narrow { "___asan_seh_interceptor" } else { "__asan_seh_interceptor" },
                sanitizers.origin,
            );
        }
        link.finish()
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        if job.triple.is_mips() {
            job.context.refuse("an external assembler");
        }
        Some(
            gnu::assemble_without_target_args(job)
                .into_iter()
                .map(|command| Command { tool: ToolKind::NamedAssembler("as"), ..command })
                .collect(),
        )
    }

    fn describe(&self, context: &ToolchainContext) {
        describe_toolkits(context);
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        let standard = !context.args.has(O::nostdinc);
        if standard {
            include::add_system_args(job_args, format!("{}/usr/local/include", context.config.sysroot));
            include::add_builtin_args(context, job_args);
        }
        context
            .args
            .values(O::isystem_after)
            .into_iter()
            .for_each(|directory| include::add_system_args(job_args, directory.to_owned()));
        if standard {
            include::add_extern_c_args(job_args, format!("{}/usr/include", context.config.sysroot));
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if !context.args.has([O::nostdinc, O::nostdincxx]) && self.get_cxx_library(context) == CxxLibrary::Libcxx {
            include::add_system_args(job_args, format!("{}/usr/include/c++/v1", context.config.sysroot));
        }
    }

    fn add_cxx_libraries(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if self.get_cxx_library(context) == CxxLibrary::Libcxx {
            crate::toolchain::libraries::link_cxx_library(context, job_args);
        }
    }

    fn get_sanitizers(&self) -> Sanitizers {
        Sanitizers::without_runtime(&self.0.triple)
            | const { Sanitizers::of("address pointer-compare pointer-subtract") }
    }
}
