//! NVIDIA's GPUs, as a device of a host or as the target itself.

mod tools;

use std::rc::Rc;

use options::{Arg, Args, Opt as O};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::Triple;

use crate::detect::cuda_gpu::CudaVersion;
use crate::toolchain::{
    Base, Command, DriverContext, JobContext, Toolchain, ToolchainContext, get_host_arguments, include, with_processor,
};
use crate::tools::offload::{native, runtime};
use crate::types::action_kind::Step;
use crate::types::debug::Level;
use crate::types::defaults::Defaults;
use crate::types::denormals::Denormals;
use crate::types::offload::{Model, should_include_offload_headers, should_link_offload_libraries};
use crate::types::sanitizers::Sanitizers;
use crate::types::tool_kind::ToolKind;

struct Nvptx {
    base: Base,
    host: Option<(Rc<dyn Toolchain>, Model)>,
}

fn base(driver: &DriverContext, args: &Args, triple: Triple) -> Base {
    let defaults = Defaults {
        integrated_assembler: false,
        assembler: ToolKind::NamedAssembler("ptxas"),
        assembler_forced: true,
        math_errno: false,
        profiling: false,
        links_bitcode: true,
        dwarf_version: 2,
        max_dwarf_version: 2,
        ..Defaults::plain(&triple)
    };
    let (mut base, cuda) = (Base::new(driver, args, triple, defaults), driver.cuda());
    base.program_paths.extend(cuda.is_valid.then(|| format!("{}/bin", cuda.directory)));
    base.program_paths.push(driver.config.installation.directory.clone());
    base
}

pub fn new(driver: &DriverContext, args: &Args, triple: Triple) -> Rc<dyn Toolchain> {
    Rc::new(Nvptx { base: base(driver, args, triple), host: None })
}

pub fn for_host(
    context: &ToolchainContext,
    triple: Triple,
    host: Rc<dyn Toolchain>,
    model: Model,
) -> Rc<dyn Toolchain> {
    if model == Model::Cuda {
        context.driver.cuda().warn_if_too_new(context.diagnostics);
    }
    Rc::new(Nvptx { base: base(context.driver, context.args, triple), host: Some((host, model)) })
}

impl Nvptx {
    fn add_libraries(&self, job: &JobContext, model: Model, job_args: &mut ArgList) {
        let (cuda, gpu) = (job.driver.cuda(), job.args.value(O::march_EQ).unwrap_or_default());
        let Some(libdevice) = cuda.get_libdevice(gpu) else {
            return job.diagnostics.error(format!(
                "cannot find libdevice for {gpu}; provide path to different CUDA installation via '--cuda-path', or pass '-nocudalib' to \
                 build without linking with libdevice"
            ));
        };
        job_args.pair("-mlink-builtin-bitcode", libdevice.clone(), job.driver.record_probe(&libdevice));
        if job.args.enabled(O::foffload_via_llvm, O::fno_offload_via_llvm).is_some() {
            return;
        }
        cuda.add_sdk_version_args(job_args);
        match cuda.release.filter(|_| model == Model::OpenMp) {
            Some(release @ CudaVersion(..92)) => {
                job.diagnostics.error(format!("NVPTX target requires CUDA 9.2 or above; CUDA {release} detected"))
            }
            Some(_) if job.config.offload_lto.is_none() => {
                runtime::link(job, "nvptx", O::libomptarget_nvptx_bc_path_EQ, job_args)
            }
            _ => {}
        }
    }
}

impl Toolchain for Nvptx {
    fn base(&self) -> &Base {
        &self.base
    }

    fn device_host(&self) -> Option<&dyn Toolchain> {
        self.host.as_ref().map(|(host, _)| &**host)
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        if self.host.is_some() { tools::build_fat_binary_commands(job) } else { tools::link(job) }
    }

    fn assemble(&self, job: &JobContext) -> Option<Vec<Command>> {
        Some(tools::assemble(job))
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        Some(if step == Step::Assemble { "NVPTX::Assembler" } else { "NVPTX::Linker" })
    }

    fn translate(&self, context: &ToolchainContext, arch: Option<&str>) -> Option<Args> {
        let Some((host, model)) = &self.host else {
            return match context.args.value(O::march_EQ)? {
                "generic" => Some(context.args.iter().filter(|arg| !arg.is(O::march_EQ)).cloned().collect()),
                "native" => Some(with_processor(
                    context.args.clone(),
                    O::march_EQ,
                    Some(&native::get_first_gpu(context, "-march")?),
                )),
                _ => None,
            };
        };
        let Some(mut args) = get_host_arguments(context, &**host, *model, arch) else {
            return Some(with_processor(context.args.clone(), O::march_EQ, arch));
        };
        // The device gets back what the host left out or rewrote.
        args.extend(context.args.missing_from(&args));
        Some(with_processor(args, O::march_EQ, arch))
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        let Some((host, model)) = &self.host else { return };
        host.add_target_args(&job.as_seen_by(&**host), job_args);
        job_args.extend(
            ["-fcuda-is-device", "-mllvm", "-enable-memcpyopt-without-libcalls", "-fno-threadsafe-statics"],
            DefaultRule::GpuCompilation,
        );
        if !job.config.has(Behavior::OffloadAuxTripleEverywhere) {
            job.driver.cuda().add_variadics_args(job_args);
        }
        job.args
            .enabled(O::fcuda_short_ptr, O::fno_cuda_short_ptr)
            .inspect(|&arg| job_args.pair("-mllvm", "--nvptx-short-ptr", arg));
        if should_link_offload_libraries(job.args) && !(*model == Model::OpenMp && job.args.has(O::S)) {
            self.add_libraries(job, *model, job_args);
        }
    }

    fn add_system_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        let Some((host, _)) = &self.host else { return include::for_target(context, job_args) };
        host.add_system_includes(&context.as_seen_by(&**host), job_args);
        if should_include_offload_headers(context.args) && context.driver.cuda().is_valid {
            include::add_system_args(job_args, format!("{}/include", context.driver.cuda().directory));
        }
    }

    fn supports_debug_option(&self, option: &Arg) -> bool {
        const KNOWN: [O; 10] = [
            O::gN_Group,
            O::g_Flag,
            O::ggdbN_Group,
            O::ggdb,
            O::gdwarf,
            O::gdwarf_2,
            O::gdwarf_3,
            O::gdwarf_4,
            O::gdwarf_5,
            O::gcolumn_info,
        ];
        option.is(KNOWN) && !option.is(O::gmodules)
    }

    fn get_debug_level(&self, context: &ToolchainContext, requested: Level) -> Level {
        tools::get_debug_level(context.args, requested)
    }

    /// The flags pass without an error, and apply to the host alone.
    fn get_sanitizers(&self) -> Sanitizers {
        self.host
            .as_ref()
            .map_or_else(|| Sanitizers::without_runtime(&self.base.triple), |(host, _)| host.get_sanitizers())
    }

    fn get_denormals(&self, job: &JobContext) -> [Denormals; 2] {
        let cuda = job.offload_kind.device_model() == Some(Model::Cuda);
        let flushes =
            cuda && job.args.enabled(O::fgpu_flush_denormals_to_zero, O::fno_gpu_flush_denormals_to_zero).is_some();
        [if flushes { Denormals::FLUSH } else { Denormals::IEEE }, Denormals::IEEE]
    }
}
