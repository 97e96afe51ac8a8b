//! The PlayStation 4 and 5.

mod link;

use std::rc::Rc;

use options::{Args, Opt as O, Warning};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::Triple;

use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, describe_toolkits, include,
};
use crate::toolchains::gnu;
use crate::types::action_kind::Step;
use crate::types::debug::Debugger;
use crate::types::defaults::{CxxLibrary, Defaults, StackProtector};
use crate::types::denormals::Denormals;
use crate::types::path;
use crate::types::sanitizer_kinds::THREAD;
use crate::types::sanitizers::Sanitizers;

struct PlayStation {
    base: Base,
    library_root: String,
    header_root: String,
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let (console, variable) =
        if triple.is_ps4() { ("PS4", "SCE_ORBIS_SDK_DIR") } else { ("PS5", "SCE_PROSPERO_SDK_DIR") };
    let defaults = Defaults {
        pic: true,
        math_errno: false,
        stack_protector: StackProtector::Strong,
        dwarf_version: if triple.is_ps4() { 4 } else { 5 },
        debugger: Debugger::Sce,
        links_bitcode: true,
        cxx_library: CxxLibrary::Libcxx,
        objc_nonfragile_abi: true,
        ..gnu::get_defaults(&triple)
    };
    let mut base = gnu::base(driver, args, triple, defaults);
    let (sdk, source) = match driver.config.host.variable(variable) {
        Some(directory) => (directory, format!("environment variable '{variable}'")),
        None => (format!("{}/../../", driver.config.installation.directory), "compiler's location".to_owned()),
    };
    let named = |opt| {
        let directory = args.value(opt)?;
        if !driver.config.host.exists(directory) {
            driver.diagnostics.warn(Warning::MissingSysroot, format!("no such sysroot directory: '{directory}'"));
        }
        Some(directory.to_owned())
    };
    let (libraries, headers) = (named(O::_sysroot_EQ), named(O::isysroot));
    let expect = |directory: &str, part: &str| {
        if !driver.config.host.exists(directory) {
            let text = format!(
                "unable to find {console} system {part} directory, expected to be in '{directory}' found via {source}"
            );
            driver.diagnostics.warn(Warning::InvalidOrNonexistentDirectory, text);
        }
    };
    let library_root = libraries.clone().unwrap_or(sdk);
    let header_root = headers.clone().unwrap_or_else(|| library_root.clone());
    if !args.has([O::E, O::c, O::S, O::emit_ast]) {
        let directory = path::join([&library_root, "target/lib"]);
        if args.peek_has(O::fthinlto_index_EQ) {
            base.file_paths.push(directory);
        } else {
            expect(&directory, "libraries");
            base.add_file_path_if_present(driver, directory);
        }
    }
    if libraries.is_none()
        && headers.is_none()
        && !args.has([O::nostdinc, O::nostdlibinc])
        && !args.peek_has(O::fthinlto_index_EQ)
    {
        expect(&path::join([&header_root, "target/include"]), "headers");
    }
    Rc::new(PlayStation { base, library_root, header_root })
}

impl Toolchain for PlayStation {
    fn base(&self) -> &Base {
        &self.base
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        link::link(job, &self.library_root)
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        if !job.triple.is_ps4() {
            job.context.refuse("an external assembler");
        }
        Some(gnu::run_assembler(job, "orbis-as", ArgList::default()))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        (step == Step::Link).then_some(if self.base.triple.is_ps4() { "PS4cpu::Linker" } else { "PS5cpu::Linker" })
    }

    fn describe(&self, context: &ToolchainContext) {
        describe_toolkits(context);
    }

    fn add_warning_args(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if context.config.has(Behavior::PlayStationDefaults) {
            job_args.extend(
                ["-Wnonportable-include-path-separator", "-Wnonportable-system-include-path"],
                DefaultRule::ConsoleDefault,
            );
        }
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        const CONSOLE: DefaultRule = DefaultRule::ConsoleDefault;
        let (args, ps4, ps5) = (job.args, job.triple.is_ps4(), job.triple.is_ps5());
        args.last(O::fuse_init_array).inspect(|arg| job.diagnostics.report_unsupported_for_target(arg, job.triple));
        job_args.push("-fno-use-init-array", CONSOLE);
        if ps5 && !args.has([O::fvisibility_EQ, O::fvisibility_ms_compat]) {
            job_args.push("-fvisibility=hidden", CONSOLE);
        }
        if ps5 && !args.has([O::fvisibility_global_new_delete_EQ, O::fvisibility_global_new_delete_hidden]) {
            job_args.push("-fvisibility-global-new-delete=source", CONSOLE);
        }
        if let Some(origin) =
            args.flag(O::fvisibility_from_dllstorageclass, O::fno_visibility_from_dllstorageclass, true).on()
        {
            job_args.push("-fvisibility-from-dllstorageclass", origin);
            let mapping = [
                (O::fvisibility_dllexport_EQ, "protected"),
                (O::fvisibility_nodllstorageclass_EQ, if ps4 { "hidden" } else { "keep" }),
                (O::fvisibility_externs_dllimport_EQ, "default"),
                (O::fvisibility_externs_nodllstorageclass_EQ, if ps4 { "default" } else { "keep" }),
            ];
            mapping.into_iter().for_each(|(opt, default)| {
                job_args.push(opt.spelling() + args.value(opt).unwrap_or(default), job.context.get_origin(opt, CONSOLE))
            });
        }
        job_args.extend(["-mllvm", "-emit-jump-table-sizes-section"].into_iter().filter(|_| ps5), CONSOLE);
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if include::start(context, job_args) {
            ["include", "include_common"].into_iter().for_each(|directory| {
                include::add_extern_c_args(job_args, format!("{}/target/{directory}", self.header_root))
            });
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, _: &mut ArgList) {
        self.get_cxx_library(context);
    }

    fn get_sanitizers(&self) -> Sanitizers {
        let triple = &self.base.triple;
        (Sanitizers::without_runtime(triple) - const { Sanitizers::of("function kcfi") }.when(triple.is_ps5()))
            | const { Sanitizers::of("address pointer-compare pointer-subtract vptr") }
            | THREAD.when(triple.is_ps5())
    }

    fn get_denormals(&self, _: &JobContext) -> [Denormals; 2] {
        [Denormals::FLUSH; 2]
    }
}
