//! NVIDIA's assembler and fat binary maker, and the linker for a GPU that is the target itself.

use options::{Args, Opt as O};
use plan::{DefaultRule, WithOrigin};
use release::Behavior;

use crate::detect::cuda_gpu::{CudaVersion, Gpu};
use crate::toolchain::{Command, JobContext};
use crate::tools::cc1::systems::get_ptx_feature;
use crate::tools::codegen_flags::is_optimizing;
use crate::tools::link::Link;
use crate::types::debug::Level;
use crate::types::file_type::FileType;
use crate::types::offload::{Model, is_relocatable};
use crate::types::path;

/// ptxas cannot both optimize and keep full debug information.
pub fn get_debug_level(args: &Args, requested: Level) -> Level {
    let unoptimized =
        !is_optimizing(args) || args.enabled(O::cuda_noopt_device_debug, O::no_cuda_noopt_device_debug).is_some();
    match args.last(O::g_Group).map(|arg| arg.opt()) {
        Some(O::g0 | O::ggdb0) => Level::None,
        Some(opt) if unoptimized && opt != O::gline_directives_only => requested,
        None if crate::tools::cc1::get_remarks_arg(args).is_none() => Level::None,
        _ => Level::LineDirectives,
    }
}

fn get_gpu<'a>(job: &JobContext<'a>, tool: &str) -> &'a str {
    let name = job.args.value(O::march_EQ).unwrap_or_default();
    if name.is_empty() {
        job.diagnostics
            .error(format!("must pass in an explicit {} gpu architecture to '{tool}'", job.triple.arch_name()));
    }
    name
}

pub fn assemble(job: &JobContext) -> Vec<Command> {
    let (mut ptxas, args, gpu) = (Link::new(job), job.args, get_gpu(job, "ptxas"));
    if gpu.is_empty() {
        return Vec::new();
    }
    job.driver.cuda().check_supports(gpu, args, job.diagnostics);
    ptxas.add_args(DefaultRule::Architecture, if job.triple.is_64_bit() { "-m64" } else { "-m32" });
    let debug = get_debug_level(args, Level::Constructor);
    match args.last(O::O_Group).map(|arg| (arg, arg.opt(), arg.value())) {
        _ if debug == Level::Constructor => ptxas.add_args(
            job.context.get_origin(O::g_Group, DefaultRule::DebugInfo),
            "-g --dont-merge-basicblocks --return-at-end",
        ),
        None => ptxas.add_args(DefaultRule::FlagDefault, "-O0"),
        Some((arg, O::O0, _)) => ptxas.add_args(arg, "-O0"),
        Some((arg, O::O, "1")) => ptxas.add_args(arg, "-O1"),
        Some((arg, O::O4 | O::Ofast, _) | (arg, O::O, "3")) => ptxas.add_args(arg, "-O3"),
        Some((arg, ..)) => ptxas.add_args(arg, "-O2"),
    }
    ptxas.job_args.push_if(
        "-lineinfo",
        (debug == Level::LineDirectives).then(|| job.context.get_origin(O::g_Group, DefaultRule::DebugInfo)),
    );
    ptxas.on(O::v, "-v");
    if Gpu::find_named(gpu).is_none() {
        job.context.refuse(&format!("assembling for the unknown GPU '{gpu}'"));
    }
    ptxas.job_args.pair("--gpu-name", gpu.to_owned(), job.context.get_origin(O::march_EQ, DefaultRule::DefaultGpu));
    ptxas.job_args.pair("--output-file", job.output.path().to_owned(), job.output.origin);
    job.inputs.iter().for_each(|input| input.render(&mut ptxas.job_args));
    args.render_all_values(O::Xcuda_ptxas, &mut ptxas.job_args);
    let relocatable = match job.offload_kind.model() {
        Some(Model::OpenMp) => args.flag(O::fopenmp_relocatable_target, O::fnoopenmp_relocatable_target, true).value,
        Some(_) => is_relocatable(args),
        None => true,
    };
    ptxas
        .job_args
        .push_if("-c", relocatable.then(|| job.context.get_origin(O::fgpu_rdc, DefaultRule::RelocatableDeviceCode)));
    ptxas.finish_with(
        args.last(O::ptxas_path_EQ)
            .map_or_else(|| job.context.find_program("ptxas"), |arg| WithOrigin::new(arg.value().to_owned(), arg)),
    )
}

pub fn build_fat_binary_commands(job: &JobContext) -> Vec<Command> {
    let (mut fatbinary, args) = (Link::new(job), job.args);
    if job.driver.cuda().release <= Some(CudaVersion(100)) {
        fatbinary.add_args(DefaultRule::CudaInstallation, "--cuda");
    }
    fatbinary.add_args(DefaultRule::Architecture, if job.triple.is_64_bit() { "-64" } else { "-32" });
    fatbinary.job_args.pair("--create", job.output.path().to_owned(), job.output.origin);
    fatbinary.job_args.push_if(
        "-g",
        (get_debug_level(args, Level::Constructor) == Level::Constructor)
            .then(|| job.context.get_origin(O::g_Group, DefaultRule::DebugInfo)),
    );
    for input in job.inputs {
        let (gpu, is_ptx) =
            (input.offload_kind.device().map_or("", |device| device.arch_name()), input.kind == FileType::ASSEMBLY);
        if !is_ptx || includes_ptx(args, gpu) {
            let (kind, capability) = (if is_ptx { "ptx" } else { "elf" }, gpu.trim_start_matches("sm_"));
            fatbinary
                .job_args
                .push(format!("--image3=kind={kind},sm={capability},file={}", input.path()), input.origin);
        }
    }
    args.render_all_values(O::Xcuda_fatbinary, &mut fatbinary.job_args);
    fatbinary.finish_with(job.context.find_program("fatbinary"))
}

fn includes_ptx(args: &Args, gpu: &str) -> bool {
    let default = !args.flag(O::offload_new_driver, O::no_offload_new_driver, true).value;
    let choices = args
        .all([O::cuda_include_ptx_EQ, O::no_cuda_include_ptx_EQ])
        .filter(|arg| arg.value() == "all" || arg.value() == gpu);
    choices.fold(default, |_, arg| arg.is(O::cuda_include_ptx_EQ))
}

pub fn link(job: &JobContext) -> Vec<Command> {
    let (mut link, args) = (Link::new(job), job.args);
    link.add_output_args();
    link.job_args.push_if(
        "-g",
        (get_debug_level(args, Level::Constructor) == Level::Constructor)
            .then(|| job.context.get_origin(O::g_Group, DefaultRule::DebugInfo)),
    );
    link.on(O::v, "-v");
    let gpu =
        if job.context.lto.is_some() { args.value(O::march_EQ).unwrap_or_default() } else { get_gpu(job, "nvlink") };
    match gpu {
        "" if job.context.lto.is_none() => return Vec::new(),
        "" => {}
        _ => link.job_args.pair("-arch", gpu.to_owned(), job.context.get_origin(O::march_EQ, DefaultRule::DefaultGpu)),
    }
    args.last(O::ptxas_path_EQ).inspect(|&arg| link.job_args.push(format!("--pxtas-path={}", arg.value()), arg));
    if args.has(O::cuda_path_EQ) || job.driver.cuda().is_valid {
        link.add_arg(
            link.get_origin(O::cuda_path_EQ, DefaultRule::CudaInstallation),
            format!("--cuda-path={}", job.driver.cuda().directory),
        );
    }
    job.context.push_search_variable("LIBRARY_PATH", "-L", &mut link.job_args);
    link.pass(O::L);
    link.add_library_paths();
    link.add_inputs();
    link.add_lto_args();
    link.add_arg(
        DefaultRule::CudaInstallation,
        format!("--plugin-opt=-mattr={}", get_ptx_feature(&job.context).unwrap_or_default()),
    );
    link.add_arg(
        DefaultRule::LibraryPath,
        format!("-L{}", path::join([path::parent(&job.config.installation.directory), "lib"])),
    );
    if job.config.has(Behavior::GpuLinksRuntimes) {
        link.add_profile_runtime_args();
        link.add_sanitizers_args();
    }
    link.add_gpu_libc_args();
    link.finish_with(job.context.find_program("clang-nvlink-wrapper"))
}
