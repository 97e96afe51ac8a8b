//! AMD's GPUs, as a device of a host or as the target itself.

mod bitcode;
mod link;
mod sanitizers;

use std::cell::OnceCell;
use std::rc::Rc;

use bitcode::Libraries;
pub use link::for_hip as link_for_hip;
use options::{Arg, Args, Opt as O};
use plan::{ArgList, DefaultRule, WithOrigin};
use release::Behavior;
use target::amdgpu::{Processor, TargetId};
use triple::{Environment, Os, Triple};

use crate::config::driver_config::DriverConfig;
use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, describe_toolkits, get_host_arguments,
    with_processor,
};
use crate::toolchains::gnu;
use crate::types::action_kind::Step;
use crate::types::defaults::{Defaults, UnwindTables};
use crate::types::denormals::Denormals;
use crate::types::file_type::FileType;
use crate::types::offload::{Model, OffloadMode, is_relocatable, should_link_offload_libraries};
use crate::types::sanitizer_kinds;
use crate::types::sanitizers::Sanitizers;
use crate::types::settings::{EmbedBitcode, Lto};

const UNFINISHED: DefaultRule = DefaultRule::SpirvDevice;

struct AmdGpu {
    base: Base,
    host: Option<(Rc<dyn Toolchain>, Model)>,
    /// Whether a compile for the GPU itself gets ROCm's bitcode, and so can be sanitized.
    uses_rocm: bool,
    libraries: OnceCell<Option<Libraries>>,
    /// Whether the release has [`Behavior::UnifiedAmdGpuToolchain`].
    is_unified: bool,
}

fn create(
    driver: &DriverContext,
    args: &Args,
    triple: Triple,
    host: Option<(Rc<dyn Toolchain>, Model)>,
) -> Rc<dyn Toolchain> {
    let is_unified = driver.config.has(Behavior::UnifiedAmdGpuToolchain);
    let defaults = Defaults {
        is_like_gcc: true,
        pic: true,
        pic_forced: true,
        math_errno: false,
        profiling: false,
        links_bitcode: true,
        reads_assembly: !triple.is_spirv(),
        linker: "ld.lld",
        unwind_tables: if is_unified && triple.is_amdgcn() { UnwindTables::Asynchronous } else { UnwindTables::None },
        ..Defaults::plain(&triple)
    };
    if let Some(arg) = args
        .last(O::mcode_object_version_EQ)
        .filter(|arg| !matches!(options::number::any_radix(arg.value()), Some(4..=6)))
    {
        driver.diagnostics.report_invalid_integer(arg, arg.value());
    }
    let uses_rocm = triple.os() == Os::AmdHsa && (triple.is_spirv() || names_opencl_or_ir(args));
    let amdgpu = AmdGpu {
        uses_rocm,
        is_unified,
        base: gnu::base(driver, args, triple, defaults),
        host,
        libraries: OnceCell::new(),
    };
    if amdgpu.host.is_some() || uses_rocm || (is_unified && amdgpu.base.triple.os() == Os::AmdHsa) {
        driver.detect_rocm(&amdgpu.base.triple);
        // clang looks for the libraries here too, which only this flag shows.
        if args.peek_has(O::print_rocm_search_dirs) {
            amdgpu.libraries.get_or_init(|| Libraries::detect(driver, &amdgpu.base.triple));
        }
    }
    Rc::new(amdgpu)
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    create(driver, args, triple, None)
}

pub fn for_host(
    context: &ToolchainContext,
    triple: Triple,
    host: Rc<dyn Toolchain>,
    model: Model,
) -> Rc<dyn Toolchain> {
    create(context.driver, context.args, triple, Some((host, model)))
}

pub fn format_bad_target_id(id: &str) -> String {
    format!(
        "invalid target ID '{id}'; format is a processor name followed by an optional colon-delimited list of features followed by an \
         enable/disable sign (e.g., 'gfx908:sramecc+:xnack-')"
    )
}

impl AmdGpu {
    /// Returns whether there are any, whether or not they serve this GPU.
    fn link_libraries(&self, job: &JobContext, model: Option<Model>, job_args: &mut ArgList) -> bool {
        let libraries = self.libraries.get_or_init(|| Libraries::detect(job.driver, &self.base.triple)).as_ref();
        bitcode::link(&job.context, libraries, model, job_args)
            .unwrap_or_else(|what| bitcode::report_missing(&job.context, &what));
        libraries.is_some()
    }

    /// The arguments under [`Behavior::UnifiedAmdGpuToolchain`], where the host toolchain has no part in them.
    fn translate_unified(&self, context: &ToolchainContext, arch: Option<&str>) -> Args {
        let is_openmp = matches!(self.host, Some((_, Model::OpenMp)));
        let mut args =
            if is_openmp { crate::toolchain::bound::as_shared_library(context.args) } else { context.args.clone() };
        if let Some(arg) = self.host.is_none().then(|| context.args.last(O::march_EQ)).flatten() {
            args.remove(O::march_EQ);
            args.extend((!args.has(O::mcpu_EQ)).then(|| arg.derive(O::mcpu_EQ, [arg.value()])));
        }
        if arch.is_none() && args.value(O::mcpu_EQ) == Some("native") {
            args.remove(O::mcpu_EQ);
            args = with_processor(
                args,
                O::mcpu_EQ,
                crate::tools::offload::native::get_first_gpu(context, "-mcpu").as_deref(),
            );
        }
        let mut args = with_processor(args, O::mcpu_EQ, arch);
        if let Some(arg) =
            args.last(O::mcpu_EQ).filter(|arg| !context.triple.is_spirv() && !arg.value().is_empty()).cloned()
        {
            match TargetId::parse(context.config.release(), context.triple.arch(), arg.value()) {
                Some(id) => args.extend(id.features.iter().rev().map(|feature| {
                    Arg::flag(
                        match feature {
                            ("xnack", true) => O::mxnack,
                            ("xnack", false) => O::mno_xnack,
                            (_, true) => O::msramecc,
                            (_, false) => O::mno_sramecc,
                        },
                        arg.origin(),
                    )
                })),
                None => context.diagnostics.error(format_bad_target_id(arg.value())),
            }
        }
        context.args.peek_all(O::fsan_cov_Group).for_each(|arg| _ = sanitizers::filter(context, arg, ""));
        if context.args.value(O::x) == Some("cl")
            && args.has(O::c)
            && args.has(O::emit_llvm)
            && !args.has([O::O, O::O0, O::O4, O::Ofast])
        {
            args.push(Arg::new(O::O, ["3"], DefaultRule::GpuCompilation));
        }
        args
    }

    fn add_hip_args(&self, job: &JobContext, job_args: &mut ArgList) {
        let args = job.args;
        job_args.extend(["-fcuda-is-device", "-fno-threadsafe-statics"], DefaultRule::GpuCompilation);
        if !is_relocatable(args) {
            job_args.pair("-mllvm", "-amdgpu-internalize-symbols", DefaultRule::RelocatableDeviceCode);
            args.last(O::hipstdpar).inspect(|&arg| job_args.pair("-mllvm", "-amdgpu-enable-hipstdpar", arg));
        }
        args.last(O::gpu_max_threads_per_block_EQ)
            .filter(|arg| self.is_unified || !arg.value().is_empty())
            .inspect(|arg| arg.render(job_args));
        if !self.is_unified {
            job_args.push("-fcuda-allow-variadic-functions", DefaultRule::GpuCompilation);
        } else if job.triple.is_spirv() {
            return job_args.extend(["-fembed-bitcode=marker", "-disable-llvm-optzns"], UNFINISHED);
        }
        hide_symbols(args, job_args);
        if job.triple.is_spirv() {
            return job_args.extend(["-fembed-bitcode=marker", "-disable-llvm-passes"], UNFINISHED);
        }
        if !should_link_offload_libraries(args)
            || bitcode::link_named(&job.context, job_args)
            || !self.link_libraries(job, Some(Model::Hip), job_args)
        {
            return;
        }
        match args.last(O::gpu_instrument_lib_EQ).filter(|arg| !arg.value().is_empty()) {
            Some(arg) if job.config.host.exists(arg.value()) => {
                job_args.pair("-mlink-builtin-bitcode", arg.value().to_owned(), arg)
            }
            Some(arg) => job.diagnostics.report_no_such_file(arg.value()),
            None => {}
        }
    }
}

fn names_opencl_or_ir(args: &Args) -> bool {
    let kind = |arg: &Arg| match arg.opt() {
        O::x => FileType::find_named(arg.value()),
        _ => FileType::for_extension(crate::types::path::extension(arg.value()).trim_start_matches('.')),
    };
    args.peek_all([O::x, O::INPUT]).filter_map(kind).any(|kind| kind.is_opencl() || kind.is_llvm_ir())
}

pub fn hide_symbols(args: &Args, job_args: &mut ArgList) {
    if !args.has([O::fvisibility_EQ, O::fvisibility_ms_compat]) {
        job_args.extend(["-fvisibility=hidden", "-fapply-global-visibility-to-externs"], DefaultRule::GpuCompilation);
    }
}

impl Toolchain for AmdGpu {
    fn base(&self) -> &Base {
        &self.base
    }

    fn get_device_lto(&self, config: &DriverConfig) -> Option<WithOrigin<Lto>> {
        let args = &config.command_line.args;
        if !self.is_unified || args.peek_has(O::foffload_lto_EQ) {
            return config.offload_lto;
        }
        let is_complete = self.base.triple.is_amdgcn()
            && OffloadMode::from_args(args) == OffloadMode::Device
            && !is_relocatable(args);
        let default = (!args.has(O::fno_offload_lto)).then(|| WithOrigin::new(Lto::Full, DefaultRule::GpuCompilation));
        config.offload_lto.or(default).filter(|_| !is_complete)
    }

    fn device_host(&self) -> Option<&dyn Toolchain> {
        self.host.as_ref().map(|(host, _)| &**host)
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        if matches!(self.host, Some((_, Model::Hip))) || job.triple.is_spirv() {
            link::for_hip(job)
        } else {
            link::build_standalone_commands(job)
        }
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        if job.triple.is_spirv() {
            job.context.refuse("assembly input");
        }
        Some(gnu::assemble(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        (step == Step::Link).then_some(if self.host.is_some() || self.base.triple.is_spirv() {
            "AMDGCN::Linker"
        } else {
            "amdgpu::Linker"
        })
    }

    fn translate(&self, context: &ToolchainContext, arch: Option<&str>) -> Option<Args> {
        if self.is_unified {
            return Some(self.translate_unified(context, arch));
        }
        let supported = |args: &Args| match arch {
            // Under this flag clang drops not only the sanitizers but every argument.
            Some(_) if context.args.enabled(O::fno_gpu_sanitize, O::fgpu_sanitize).is_some() => Args::default(),
            Some(id) => args.iter().filter_map(|arg| sanitizers::filter(context, arg, id)).collect(),
            None => args.clone(),
        };
        let mut args = match &self.host {
            Some((host, model)) => {
                let is_split =
                    context.config.save_temps.is_some() || context.config.embed_bitcode == Some(EmbedBitcode::InObject);
                if *model == Model::OpenMp
                    && is_split
                    && context.args.peek_has([O::gcodeview, O::fsanitize_EQ, O::fsan_cov_Group])
                {
                    context.refuse("keeping an OpenMP device's temporaries under CodeView or a sanitizer");
                }
                // The device gets again what the host passed on, and only this time without unsupported sanitizers.
                let mut args = get_host_arguments(context, &**host, *model, arch).unwrap_or_default();
                args.extend(supported(context.args).iter().cloned());
                with_processor(args, if *model == Model::OpenMp { O::march_EQ } else { O::mcpu_EQ }, arch)
            }
            None if context.args.value(O::mcpu_EQ) == Some("native") => {
                let others = context.args.iter().filter(|arg| !arg.is(O::mcpu_EQ)).cloned().collect();
                with_processor(
                    others,
                    O::mcpu_EQ,
                    crate::tools::offload::native::get_first_gpu(context, "-mcpu").as_deref(),
                )
            }
            None => supported(context.args),
        };
        let processor = (self.host.is_none() || arch.is_some()).then(|| args.value(O::mcpu_EQ)).flatten();
        if let Some(id) = processor.filter(|id| {
            !context.triple.is_spirv()
                && !id.is_empty()
                && *id != "native"
                && TargetId::parse(context.config.release(), context.triple.arch(), id).is_none()
        }) {
            context.diagnostics.error(format_bad_target_id(id));
        }
        let assumed = |opt, value, why| Arg::new(opt, [value], why);
        let levels = [O::O, O::O0, O::O4, O::Ofast];
        match self.host {
            Some((_, Model::Hip)) if !context.args.has(O::flto_partitions_EQ) => {
                args.push(assumed(O::flto_partitions_EQ, "8", DefaultRule::GpuCompilation))
            }
            None if args.value(O::x) == Some("cl") && args.has(O::c) && args.has(O::emit_llvm) => {
                args.push(Arg::flag(
                    if context.triple.is_64_bit() { O::m64 } else { O::m32 },
                    DefaultRule::GpuCompilation,
                ));
                args.extend((!args.has(levels)).then(|| assumed(O::O, "3", DefaultRule::GpuCompilation)));
            }
            _ => {}
        }
        Some(args)
    }

    fn describe(&self, context: &ToolchainContext) {
        describe_toolkits(context);
    }

    fn add_warning_args(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        job_args.push("-Werror=atomic-alignment", DefaultRule::GpuCompilation);
        self.host.iter().for_each(|(host, _)| host.add_warning_args(&context.as_seen_by(&**host), job_args));
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        let args = job.args;
        let Some((host, model)) = &self.host else {
            if !(self.is_unified && job.triple.is_spirv()) {
                hide_symbols(args, job_args);
            }
            if job.triple.is_spirv() {
                return job_args.push("-disable-llvm-optzns", UNFINISHED);
            }
            bitcode::link_libclc(&job.context, job_args);
            let is_requested = || {
                !args.has(O::nostdlib)
                    && should_link_offload_libraries(args)
                    && job.triple.environment() != Environment::Llvm
            };
            if self.uses_rocm && is_requested() {
                self.link_libraries(job, None, job_args);
            }
            return;
        };
        if !self.is_unified {
            host.add_target_args(&job.as_seen_by(&**host), job_args);
        } else if *model == Model::OpenMp {
            hide_symbols(args, job_args);
        }
        match model {
            Model::Hip => self.add_hip_args(job, job_args),
            _ if should_link_offload_libraries(args) => _ = self.link_libraries(job, Some(*model), job_args),
            _ => {}
        }
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        match &self.host {
            Some((host, _)) => host.add_system_includes(&context.as_seen_by(&**host), job_args),
            None => crate::toolchain::include::for_target(context, job_args),
        }
    }

    fn add_cxx_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        match &self.host {
            Some((host, _)) => host.add_cxx_includes(&context.as_seen_by(&**host), job_args),
            None => gnu::get_cxx_includes(context, job_args, &context.config.sysroot, || None),
        }
    }

    fn get_sanitizers(&self) -> Sanitizers {
        if self.is_unified {
            return Sanitizers::without_runtime(&self.base.triple) | sanitizer_kinds::ADDRESS;
        }
        self.host.as_ref().map_or(
            if self.uses_rocm { sanitizer_kinds::ADDRESS } else { Sanitizers::without_runtime(&self.base.triple) },
            |(host, _)| host.get_sanitizers(),
        )
    }

    fn get_denormals(&self, job: &JobContext) -> [Denormals; 2] {
        let processor = job
            .args
            .value(O::mcpu_EQ)
            .filter(|_| job.triple.is_amdgcn())
            .and_then(|id| Processor::of(job.config.release(), job.triple.arch(), id));
        let by_default = processor.is_some_and(|processor| !processor.has_fast_denormals());
        let flushes = match job.offload_kind.device_model() {
            Some(Model::Hip) => {
                job.args.flag(O::fgpu_flush_denormals_to_zero, O::fno_gpu_flush_denormals_to_zero, by_default).value
            }
            _ => job.args.has(O::cl_denorms_are_zero) || by_default,
        };
        [if flushes { Denormals::FLUSH } else { Denormals::IEEE }, Denormals::IEEE]
    }
}
