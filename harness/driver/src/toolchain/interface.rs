//! The trait that each system implements.

use options::{Arg, Args, Opt as O};
use plan::{ArgList, WithOrigin};
use release::Behavior;
use triple::{Triple, Version};

use crate::config::driver_config::DriverConfig;
use crate::detect::gcc;
use crate::toolchain::bound::as_shared_library;
use crate::toolchain::msvc_version::get_requested_version;
use crate::toolchain::toolkit_includes::add_rocm_includes;
use crate::toolchain::{Base, Command, JobContext, Linkage, ToolchainContext, libraries, with_processor};
use crate::types::action_kind::Step;
use crate::types::debug::Level;
use crate::types::defaults::{CxxLibrary, ExceptionModel, RuntimeLibrary, StackProtector, UnwindLibrary, UnwindTables};
use crate::types::denormals::Denormals;
use crate::types::file_type::FileType;
use crate::types::objc_runtime::ObjCRuntime;
use crate::types::offload::Model;
use crate::types::sanitizers::Sanitizers;
use crate::types::settings::Lto;

/// A system's behavior. Plain facts go in [`Defaults`]; a method is for what must read arguments or probe.
pub trait Toolchain {
    fn base(&self) -> &Base;

    /// The triple as it stands now. Darwin's changes once it is known to be a simulator's or Catalyst's.
    fn triple(&self) -> &Triple {
        &self.base().triple
    }

    /// For an offloading device, the toolchain whose headers and warnings it shares.
    fn device_host(&self) -> Option<&dyn Toolchain> {
        None
    }

    /// The LTO mode when this toolchain compiles for an offloading device.
    fn get_device_lto(&self, config: &DriverConfig) -> Option<WithOrigin<Lto>> {
        config.offload_lto
    }

    fn link(&self, job: &JobContext) -> Vec<Command>;

    /// Runs the system's own assembler. `None` selects the integrated assembler.
    fn assemble(&self, _job: &JobContext) -> Option<Vec<Command>> {
        None
    }

    /// A step that is neither clang's, assembling nor linking: archiving, `lipo`, a language for GCC. `None`
    /// selects the GNU tool for it.
    fn run_other_step(&self, _job: &JobContext) -> Option<Vec<Command>> {
        None
    }

    /// The tool's name in `-ccc-print-bindings`.
    fn get_tool_name(&self, _step: Step) -> Option<&'static str> {
        None
    }

    /// What the default toolchain adds to the end of the user's arguments.
    fn get_implied_arguments(&self) -> Vec<Arg> {
        Vec::new()
    }

    /// The arguments that this toolchain's tools see, if they are not the user's.
    fn translate(&self, _context: &ToolchainContext, _arch: Option<&str>) -> Option<Args> {
        None
    }

    /// The arguments that this toolchain, as the host, passes to an offloading device with the architecture `arch`.
    fn translate_for_device(&self, context: &ToolchainContext, model: Model, arch: Option<&str>) -> Option<Args> {
        let (is_like_gcc, triple) = (self.base().defaults.is_like_gcc, context.triple);
        let uses_mcpu = triple.is_arm_or_thumb() || triple.is_aarch64() || triple.is_ppc();
        let cpu_option = if uses_mcpu { O::mcpu_EQ } else { O::march_EQ };
        match model {
            Model::Sycl if is_like_gcc => Some(context.args.clone()),
            Model::Cuda if is_like_gcc && context.config.has(Behavior::UnifiedAmdGpuToolchain) => {
                Some(with_processor(context.args.clone(), cpu_option, arch))
            }
            Model::OpenMp if is_like_gcc => Some(with_processor(as_shared_library(context.args), cpu_option, arch)),
            _ => self.translate(context, arch),
        }
    }

    /// The type that an extension implies here, given what it implies elsewhere.
    fn get_input_type(&self, default: FileType) -> FileType {
        default
    }

    /// Changes the effective triple after the architecture has had its say, as by adding a system version.
    fn adjust_triple(&self, _context: &ToolchainContext, _triple: &mut Triple) {}

    /// The lines of `-v` about what was detected.
    fn describe(&self, _context: &ToolchainContext) {}

    /// Warning flags at the very start of a cc1 job.
    fn add_warning_args(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        self.device_host().inspect(|host| host.add_warning_args(&context.as_seen_by(*host), job_args));
    }

    /// cc1 arguments just before the CPU.
    fn add_target_args(&self, _job: &JobContext, _job_args: &mut ArgList) {}

    /// The same for cc1as.
    fn add_assembler_target_args(&self, _job: &JobContext, _job_args: &mut ArgList) {}

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        self.device_host().inspect(|host| host.add_system_includes(&context.as_seen_by(*host), job_args));
    }

    /// The headers of HIP's runtime.
    fn add_hip_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        add_rocm_includes(context.get_rocm(), context, job_args);
    }

    /// The C++ library's headers. A toolchain with none passes `-stdlib=` on for cc1 to deal with.
    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        match self.device_host() {
            Some(host) => host.add_cxx_includes(&context.as_seen_by(host), job_args),
            None => context.args.render_all(options::Opt::stdlib_EQ, job_args),
        }
    }

    /// The libraries that `-lstdc++` stands for.
    fn add_cxx_libraries(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        libraries::link_cxx_library(context, job_args);
    }

    /// The libraries that `-lcc_kext` stands for.
    fn add_kernel_libraries(&self, _context: &ToolchainContext, job_args: &mut ArgList) {
        libraries::link_kernel_library(job_args);
    }

    fn supports_debug_option(&self, _option: &Arg) -> bool {
        true
    }

    /// How much debug information the target can take, given how much was requested.
    fn get_debug_level(&self, _context: &ToolchainContext, requested: Level) -> Level {
        requested
    }

    fn uses_simple_template_names(&self, _context: &ToolchainContext) -> bool {
        self.base().defaults.simple_template_names
    }

    fn mixes_objc_dispatch(&self) -> bool {
        false
    }

    /// A mapping of paths in debug information that the system adds, as `old=new`.
    fn get_debug_prefix_map(&self, _context: &ToolchainContext) -> Option<WithOrigin<String>> {
        None
    }

    fn has_blocks_runtime(&self) -> bool {
        self.base().defaults.blocks_runtime
    }

    fn is_pie_default(&self, _context: &ToolchainContext) -> bool {
        self.base().defaults.pie
    }

    fn get_unwind_tables(&self, _context: &ToolchainContext) -> UnwindTables {
        self.base().defaults.unwind_tables
    }

    fn get_exception_model(&self, _context: &ToolchainContext) -> Option<ExceptionModel> {
        self.base().defaults.exception_model
    }

    fn get_stack_protector(&self, _kernel: bool) -> StackProtector {
        self.base().defaults.stack_protector
    }

    fn get_dwarf_version(&self) -> u32 {
        self.base().defaults.dwarf_version
    }

    /// Whether the command line is recorded in the debug information without being requested.
    fn records_debug_flags(&self, _context: &ToolchainContext) -> bool {
        false
    }

    fn get_runtime_library(&self, context: &ToolchainContext) -> RuntimeLibrary {
        libraries::get_runtime_library(context)
    }

    fn get_cxx_library(&self, context: &ToolchainContext) -> CxxLibrary {
        libraries::get_cxx_library(context)
    }

    fn get_unwind_library(&self, context: &ToolchainContext) -> UnwindLibrary {
        libraries::get_unwind_library(context)
    }

    fn default_linker(&self, _context: &ToolchainContext) -> &'static str {
        self.base().defaults.linker
    }

    /// The path of one of compiler-rt's libraries.
    fn get_compiler_rt(&self, context: &ToolchainContext, component: &str, linkage: Linkage) -> String {
        super::runtime::get_compiler_rt(context, component, linkage)
    }

    /// The directory of compiler-rt's libraries, in the layout with a directory for each system.
    fn get_compiler_rt_directory(&self, context: &ToolchainContext) -> String {
        super::runtime::get_compiler_rt_directory(context)
    }

    fn get_sanitizers(&self) -> Sanitizers {
        Sanitizers::without_runtime(&self.base().triple)
    }

    fn default_sanitizers(&self) -> Sanitizers {
        Sanitizers::NONE
    }

    /// How `float`, then every other type, treats denormals by default.
    fn get_denormals(&self, _job: &JobContext) -> [Denormals; 2] {
        [Denormals::IEEE; 2]
    }

    /// The MSVC release to be compatible with.
    fn get_msvc_version(&self, context: &ToolchainContext, report: bool) -> Version {
        self.device_host().map_or_else(
            || get_requested_version(context, report),
            |host| host.get_msvc_version(&context.as_seen_by(host), report),
        )
    }

    fn get_objc_runtime(&self, nonfragile: bool) -> ObjCRuntime {
        ObjCRuntime::gnu(nonfragile)
    }

    /// Reports an error if the target cannot do Objective-C's automatic reference counting.
    fn check_objc_arc(&self, _context: &ToolchainContext) {}

    /// Whether AArch64 atomics call out to helpers by default.
    fn outlines_atomics(&self, _context: &ToolchainContext) -> bool {
        self.base().defaults.outlined_atomics
    }

    /// The variants of the libraries, for `-print-multi-lib`, and those that were selected.
    fn get_multilibs(&self) -> gcc::Multilibs {
        gcc::Multilibs::default()
    }

    /// The variants in use, for `-print-multi-directory`.
    fn get_selected_multilibs(&self) -> Vec<gcc::Multilib> {
        let triple = &self.base().triple;
        (triple.is_linux() || triple.is_hurd()).then(|| self.get_multilibs().selected).into_iter().collect()
    }
}
