//! Targets with no operating system: ARM, AArch64, RISC-V and PowerPC.

mod flags;
mod headers;
mod layout;
mod link;
mod yaml;

use std::rc::Rc;

pub use flags::get_multilib_flags;
use layout::Layout;
use options::{Arg, Args, Opt as O};
use plan::{ArgList, DefaultRule};
use triple::{Arch, Triple};

use crate::detect::gcc::{Multilib, Multilibs};
use crate::toolchain::{Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, libraries};
use crate::toolchains::gnu;
use crate::types::action_kind::Step;
use crate::types::defaults::{CxxLibrary, Defaults, RuntimeLibrary, UnwindLibrary, UnwindTables};
use crate::types::path;
use crate::types::sanitizers::Sanitizers;

struct BareMetal {
    base: Base,
    layout: Layout,
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let layout = Layout::detect(driver, args, &triple);
    let gnu_libraries = triple.is_riscv() && layout.gcc.selected.is_some();
    let defaults = Defaults {
        is_like_gcc: true,
        unwind_tables: UnwindTables::None,
        profiling: false,
        links_bitcode: true,
        runtime_library: if gnu_libraries { RuntimeLibrary::Libgcc } else { RuntimeLibrary::CompilerRt },
        cxx_library: if gnu_libraries { CxxLibrary::Libstdcxx } else { CxxLibrary::Libcxx },
        ..Defaults::plain(&triple)
    };
    let mut toolchain = BareMetal { base: gnu::base(driver, args, triple, defaults), layout };
    if toolchain.layout.gcc.selected.is_none() {
        toolchain.layout = Layout::without_gcc(&ToolchainContext::new(driver, &toolchain, args), &toolchain.layout);
    }
    toolchain.layout.add_paths(driver, &mut toolchain.base);
    Rc::new(toolchain)
}

impl Toolchain for BareMetal {
    fn base(&self) -> &Base {
        &self.base
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        link::link(job, self.layout.is_gnu())
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some(gnu::assemble(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        match step {
            Step::Link => Some("baremetal::Linker"),
            Step::Archive => Some("baremetal::StaticLibTool"),
            _ => gnu::get_tool_name(step),
        }
    }

    fn get_implied_arguments(&self) -> Vec<Arg> {
        self.layout.macros.iter().map(|name| Arg::new(O::D, [name], DefaultRule::MultilibFlag)).collect()
    }

    fn describe(&self, context: &ToolchainContext) {
        gnu::describe(context, &self.layout.gcc);
    }

    fn add_target_args(&self, _job: &JobContext, job_args: &mut ArgList) {
        job_args.push("-nostdsysteminc", DefaultRule::BareMetal);
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        headers::add_c_args(context, &self.layout, job_args);
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        headers::add_cxx_args(context, &self.layout, job_args);
    }

    fn get_unwind_library(&self, context: &ToolchainContext) -> UnwindLibrary {
        if context.triple.is_riscv() { UnwindLibrary::None } else { libraries::get_unwind_library(context) }
    }

    fn get_compiler_rt_directory(&self, context: &ToolchainContext) -> String {
        if self.layout.is_gnu() || !context.triple.is_bare_metal() {
            return path::join([&context.config.resource_dir, "lib"]);
        }
        let multilib = self.layout.selected.last().map_or("", |multilib| &multilib.gcc_suffix);
        path::join([&context.config.resource_dir, "lib/baremetal", multilib])
    }

    fn get_sanitizers(&self) -> Sanitizers {
        let triple = &self.base.triple;
        let tagging = matches!(triple.arch(), Arch::AArch64 | Arch::AArch64Be | Arch::RiscV64);
        Sanitizers::without_runtime(triple)
            | const { Sanitizers::of("address kernel-address pointer-compare pointer-subtract fuzzer fuzzer-no-link") }
            | const { Sanitizers::of("vptr safe-stack thread scudo") }
            | const { Sanitizers::of("hwaddress kernel-hwaddress") }.when(tagging)
    }

    fn get_multilibs(&self) -> Multilibs {
        Multilibs { all: self.layout.available.clone(), ..Multilibs::default() }
    }

    fn get_selected_multilibs(&self) -> Vec<Multilib> {
        self.layout.selected.clone()
    }
}
