//! Apple's systems, and Mach-O targets that have none.

mod compile;
mod deployment;
mod libraries;
mod link;
mod tools;
mod translate;

use std::cell::{OnceCell, Ref, RefCell};
use std::rc::Rc;

use deployment::Deployment;
pub use deployment::may_leave_macos;
use options::{Args, Opt as O, Warning};
use plan::{ArgList, Origin, WithOrigin};
use release::{Behavior, VendorPatch};
pub use tools::assemble;
use triple::{Arch, Triple};

use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Linkage, Toolchain, ToolchainContext, describe_toolkits,
};
use crate::toolchains::gnu;
use crate::types::action_kind::Step;
use crate::types::apple_target::{EnvironmentKind, Platform, Target};
use crate::types::debug::Debugger;
use crate::types::defaults::{CxxLibrary, Defaults, ExceptionModel, RuntimeLibrary, StackProtector, UnwindTables};
use crate::types::file_type::{FileType, Language};
use crate::types::objc_runtime::ObjCRuntime;
use crate::types::sanitizers::Sanitizers;

struct Darwin {
    base: Base,
    /// Known once the arguments for an architecture have been read, and only if there is a system.
    deployment: RefCell<Option<Deployment>>,
    settled_triple: OnceCell<Triple>,
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    let has_system = triple.is_darwin();
    let defaults = Defaults {
        pic: true,
        pie: driver.config.has_patch(VendorPatch::MacosPie),
        pic_forced: matches!(triple.arch(), Arch::X86_64 | Arch::AArch64),
        math_errno: false,
        blocks: true,
        debugger: if has_system { Debugger::Lldb } else { Debugger::Gdb },
        standalone_debug: has_system,
        profiling: triple.is_x86(),
        links_bitcode: true,
        runtime_library: RuntimeLibrary::CompilerRt,
        cxx_library: if has_system { CxxLibrary::Libcxx } else { CxxLibrary::Libstdcxx },
        objc_nonfragile_abi: triple.arch() != Arch::X86,
        ..Defaults::plain(&triple)
    };
    Rc::new(Darwin {
        base: gnu::base(driver, args, triple, defaults),
        deployment: RefCell::default(),
        settled_triple: OnceCell::new(),
    })
}

fn has_apple_headers(triple: &Triple) -> bool {
    triple.is_darwin() || (triple.is_apple_macho() && !triple.is_windows())
}

impl Darwin {
    fn deployment(&self) -> Ref<'_, Option<Deployment>> {
        self.deployment.borrow()
    }

    fn target(&self) -> Option<Target> {
        self.deployment().as_ref().map(|deployment| deployment.target)
    }

    fn get_header_root(&self, context: &ToolchainContext) -> String {
        compile::get_sysroot(context, self.deployment().as_ref().and_then(|deployment| deployment.sdk.as_ref()))
    }

    fn has_static_kernel(&self) -> bool {
        self.target().is_some_and(|target| {
            target.is_mac() || target.is_ios_before(6, 0) || target.environment_kind == EnvironmentKind::Simulator
        })
    }
}

impl Toolchain for Darwin {
    fn base(&self) -> &Base {
        &self.base
    }

    fn triple(&self) -> &Triple {
        self.settled_triple.get().unwrap_or(&self.base.triple)
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        link::link(job, self.deployment().as_ref())
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some(tools::assemble(job, self.has_static_kernel()))
    }

    fn run_other_step(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some(tools::run(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        tools::get_name(step)
    }

    fn translate(&self, context: &ToolchainContext, arch: Option<&str>) -> Option<Args> {
        let mut args = translate::translate(context, arch);
        let Some(arch) = arch.filter(|_| context.triple.is_darwin()) else { return Some(args) };
        let name = translate::get_architecture_name(context, &args);
        let target = self.deployment.borrow_mut().insert(deployment::resolve(context, &mut args, &name)).target;
        if let Some(environment) = target.environment_kind.environment() {
            self.settled_triple.get_or_init(|| {
                let mut triple = context.triple.clone();
                triple.set_environment(environment);
                triple
            });
        }
        if !target.is_mac() && !target.is_ios_before(6, 0) {
            args = args
                .iter()
                .filter(|arg| !(arg.is(O::r#static) && arg.base().is([O::mkernel, O::fapple_kext])))
                .cloned()
                .collect();
        }
        if target::macho::parse_arch_name(arch) == Arch::Arm
            && context.args.enabled(O::fomit_frame_pointer, O::fno_omit_frame_pointer).is_some()
        {
            context.diagnostics.warn(
                Warning::IgnoredOptimizationArgument,
                format!("optimization flag '-fomit-frame-pointer' is not supported for target '{arch}'"),
            );
        }
        Some(args)
    }

    /// Assembly is always preprocessed.
    fn get_input_type(&self, default: FileType) -> FileType {
        if default == FileType::ASSEMBLY { FileType::Source(Language::Assembly) } else { default }
    }

    fn adjust_triple(&self, context: &ToolchainContext, triple: &mut Triple) {
        let Some(target) = self.target() else { return };
        triple.set_os_name(&format!("{}{}", target.platform.os().name(), target.version));
        if context.config.has(Behavior::DarwinSdkVerification) {
            self.deployment().iter().for_each(|deployment| deployment::verify_sdk(context, deployment, triple));
        }
    }

    fn describe(&self, context: &ToolchainContext) {
        describe_toolkits(context);
    }

    fn add_warning_args(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if context.triple.is_darwin() {
            compile::add_warning_args(context, self.target(), job_args);
        }
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        if job.triple.is_darwin() {
            job.context.repeat_triple_warnings();
        }
        compile::add_pointer_authentication_args(&job.context, job_args);
        self.deployment().iter().for_each(|deployment| compile::add_target_args(&job.context, deployment, job_args));
    }

    fn add_assembler_target_args(&self, _: &JobContext, job_args: &mut ArgList) {
        self.deployment().iter().for_each(|deployment| compile::versions(deployment, job_args));
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if has_apple_headers(context.triple) {
            compile::add_system_includes(context, &self.get_header_root(context), job_args);
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        if has_apple_headers(context.triple) {
            compile::add_cxx_includes(context, &self.get_header_root(context), job_args)
        } else {
            context.args.render_all(O::stdlib_EQ, job_args)
        }
    }

    fn add_cxx_libraries(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        libraries::add_cxx_libraries(context, job_args);
    }

    fn add_kernel_libraries(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        match self.target() {
            Some(target) => libraries::add_kernel_libraries(context, target, job_args),
            None => crate::toolchain::libraries::link_kernel_library(job_args),
        }
    }

    fn uses_simple_template_names(&self, context: &ToolchainContext) -> bool {
        let first_major = |target: Target| if target.platform == Platform::DriverKit { 25 } else { 26 };
        let major = |target: Target| if target.is_mac() { target.native_version.major } else { target.version.major };
        context.config.has(Behavior::DarwinSimpleTemplateNames)
            && self.target().is_some_and(|target| major(target) >= first_major(target))
    }

    fn mixes_objc_dispatch(&self) -> bool {
        self.target().is_none_or(|target| !target.is_mac_before(10, 6))
    }

    fn get_debug_prefix_map(&self, context: &ToolchainContext) -> Option<WithOrigin<String>> {
        const VARIABLE: &str = "RC_DEBUG_PREFIX_MAP";
        Some(WithOrigin::new(
            context.config.host.variable(VARIABLE).filter(|map| !map.is_empty())?,
            Origin::Variable(VARIABLE),
        ))
    }

    fn has_blocks_runtime(&self) -> bool {
        self.target().is_none_or(|target| !target.is_mac_before(10, 6) && !target.is_ios_before(3, 2))
    }

    fn get_unwind_tables(&self, context: &ToolchainContext) -> UnwindTables {
        let throws = || {
            self.get_exception_model(context) != Some(ExceptionModel::SjLj)
                && context.args.flag(O::fexceptions, O::fno_exceptions, true).value
        };
        match context.triple.arch() {
            Arch::X86_64 => UnwindTables::Asynchronous,
            _ if !throws() => UnwindTables::None,
            Arch::AArch64 | Arch::AArch64_32 => UnwindTables::Synchronous,
            _ => UnwindTables::Asynchronous,
        }
    }

    fn get_exception_model(&self, context: &ToolchainContext) -> Option<ExceptionModel> {
        let model = || {
            if context.target().with_effective(context.triple).get_effective_triple(false).value.is_watch_abi() {
                ExceptionModel::Dwarf
            } else {
                ExceptionModel::SjLj
            }
        };
        (context.triple.is_darwin() && context.triple.is_arm_or_thumb()).then(model)
    }

    fn get_stack_protector(&self, kernel: bool) -> StackProtector {
        let protected = self.target().is_some_and(|target| !target.is_mac_before(10, if kernel { 6 } else { 5 }));
        if protected { StackProtector::On } else { StackProtector::Off }
    }

    fn get_dwarf_version(&self) -> u32 {
        self.target().map_or(5, Target::get_dwarf_version)
    }

    fn records_debug_flags(&self, context: &ToolchainContext) -> bool {
        context.config.host.variable("RC_DEBUG_OPTIONS").is_some_and(|value| !value.is_empty())
    }

    fn get_runtime_library(&self, context: &ToolchainContext) -> RuntimeLibrary {
        if !context.triple.is_darwin() {
            return crate::toolchain::libraries::get_runtime_library(context);
        }
        if let Some(name) = context.args.value(O::rtlib_EQ).filter(|name| !matches!(*name, "compiler-rt" | "platform"))
        {
            context.diagnostics.error(format!("unsupported runtime library '{name}' for platform 'darwin'"));
        }
        if context.config.has(Behavior::RtlibPlatformAccepted) {
            crate::toolchain::libraries::get_runtime_library(context)
        } else {
            RuntimeLibrary::CompilerRt
        }
    }

    fn get_compiler_rt(&self, context: &ToolchainContext, component: &str, linkage: Linkage) -> String {
        libraries::get_compiler_rt(context, self.target(), component, linkage)
    }

    fn get_sanitizers(&self) -> Sanitizers {
        let (triple, common) = (&self.base.triple, Sanitizers::without_runtime(&self.base.triple));
        let Some(target) = self.target() else { return common };
        let wide = matches!(triple.arch(), Arch::X86_64 | Arch::AArch64);
        common
            | const {
                Sanitizers::of("address pointer-compare pointer-subtract realtime leak fuzzer fuzzer-no-link objc-cast")
            }
            | const { Sanitizers::of("vptr") }
                .when(!(target.is_mac_before(10, 9) || (target.is_ios_device() && target.is_ios_before(5, 0))))
            | const { Sanitizers::of("thread") }
                .when(wide && (target.is_mac() || target.environment_kind == EnvironmentKind::Simulator))
            | const { Sanitizers::of("type") }.when(wide && target.is_mac())
            | const { Sanitizers::of("numerical") }.when(triple.arch() == Arch::X86_64)
    }

    fn get_objc_runtime(&self, nonfragile: bool) -> ObjCRuntime {
        self.target().map_or(ObjCRuntime::gnu(nonfragile), |target| target.get_objc_runtime(nonfragile))
    }

    fn check_objc_arc(&self, context: &ToolchainContext) {
        if self.target().is_some_and(|target| target.is_mac_before(10, 6) || target.platform == Platform::DriverKit) {
            context.diagnostics.error("-fobjc-arc is not supported on versions of OS X prior to 10.6");
        }
    }
}
