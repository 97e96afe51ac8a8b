//! The arguments that offloading adds to a cc1 job, in the order in which they appear.

use options::Opt as O;
use plan::{ArgList, DefaultRule, Origin};
use release::Behavior;
use target::Tool;
use triple::Triple;

use crate::detect::cuda_gpu::Gpu;
use crate::toolchain::toolkit_includes::add_cuda_includes;
use crate::toolchain::{OffloadKind, Toolchain, ToolchainContext, include};
use crate::tools::cc1::Cc1Context;
use crate::types::file_type::FileType;
use crate::types::offload::{Model, is_relocatable, should_include_offload_headers};
use crate::types::path;

const OFFLOADING: Origin = Origin::Default(DefaultRule::Offloading);

/// Each side is told of the other, so that both see the same declarations.
pub fn add_other_triple_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(offloading) = cc1.driver.offloading.get() else { return };
    if cc1.config.has(Behavior::OffloadAuxTripleEverywhere) {
        let other = match cc1.job.offload_kind {
            OffloadKind::Host(_) => Some(&*offloading.toolchains[0]),
            _ => cc1.toolchain.device_host(),
        };
        other.inspect(|other| job_args.pair("-aux-triple", other.triple().to_string(), OFFLOADING));
        return;
    }
    let other = match cc1.job.offload_kind {
        _ if !cc1.job.offload_kind.is_gpu_language() => return,
        OffloadKind::None => return,
        OffloadKind::Device(_) => &offloading.host,
        OffloadKind::Host(model) => {
            if *model == Model::Cuda {
                cc1.driver.cuda().add_host_args(job_args);
            }
            &offloading.toolchains[0]
        }
    };
    job_args.pair("-aux-triple", triple::normalize(other.base().triple.as_str()), OFFLOADING);
    if let Some(arg) =
        (cc1.job.offload_kind.device_model() == Some(Model::Hip)).then(|| cc1.args.last(O::mprintf_kind_EQ)).flatten()
    {
        arg.render(job_args);
        job_args.push("-Werror=format-invalid-specifier", arg);
    }
}

pub fn add_printf_and_sdk_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = is_amd_gpu(cc1.triple).then(|| cc1.args.last(O::mprintf_kind_EQ)).flatten() {
        arg.render(job_args);
        job_args.push("-Werror=format-invalid-specifier", arg);
    }
    if matches!(cc1.job.offload_kind, OffloadKind::Host(Model::Cuda)) {
        cc1.driver.cuda().add_sdk_version_args(job_args);
    }
}

pub fn is_amd_gpu(triple: &Triple) -> bool {
    triple.is_amdgpu() || (triple.is_spirv() && triple.vendor() == triple::Vendor::Amd)
}

pub fn add_host_triple_for_openmp_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.job.offload_kind.device_model() == Some(Model::OpenMp) {
        job_args.pair("-aux-triple", triple::normalize(cc1.config.host_triple.as_str()), OFFLOADING);
    }
}

pub fn add_host_processor_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(host) = cc1.job.host_context.filter(|_| {
        !cc1.args.has(O::gpu_use_aux_triple_only)
            && (cc1.has_aux_triple() || cc1.job.offload_kind.device_model().is_some_and(|model| model != Model::OpenMp))
    }) else {
        return;
    };
    if let Some(cpu) = host.target().get_cpu(Tool::Compiler) {
        job_args.pair("-aux-target-cpu", cpu.value, cpu.origin);
    }
    host.target().add_features(Tool::Compiler, "-aux-target-feature", job_args);
}

/// The headers that every source of the model includes.
pub fn add_wrappers_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let knows_toolkits =
        cc1.driver.offloading.get().is_some_and(|offloading| offloading.host.base().defaults.gpu_toolkits);
    match cc1.job.offload_kind.model() {
        Some(Model::Cuda) if knows_toolkits || cc1.job.offload_kind.device().is_some() => {
            add_cuda_includes(cc1.driver.cuda(), cc1.context, job_args)
        }
        Some(Model::Hip) if knows_toolkits || cc1.job.offload_kind.device().is_some() => {
            cc1.toolchain.add_hip_includes(cc1.context, job_args)
        }
        Some(Model::Sycl) if cc1.config.has(Behavior::SyclRuntime) && !cc1.args.has(O::nobuiltininc) => {
            include::add_system_args(job_args, path::join([&cc1.config.installation.directory, "../include"]))
        }
        Some(Model::OpenMp)
            if cc1.job.offload_kind.device().is_some()
                && (cc1.triple.is_gpu() || cc1.triple.is_spirv())
                && !cc1.args.has(O::nostdinc)
                && should_include_offload_headers(cc1.args) =>
        {
            if !cc1.args.has(O::nobuiltininc) {
                include::add_system_args(job_args, path::join([&cc1.config.resource_dir, "include/openmp_wrappers"]));
            }
            job_args.pair("-include", "__clang_openmp_device_functions.h", OFFLOADING);
        }
        _ => {}
    }
    if let Some(arg) = cc1.args.last(O::foffload_via_llvm) {
        include::add_system_args(job_args, path::join([&cc1.config.resource_dir, "include/llvm_offload_wrappers"]));
        job_args.pair(
            "-include",
            if cc1.job.offload_kind.device().is_some() { "__llvm_offload_device.h" } else { "__llvm_offload_host.h" },
            arg,
        );
    }
}

pub fn add_architecture_list_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.driver.model() == Some(Model::Cuda) {
        let numbers = cc1.job.architectures.iter().filter_map(|name| Gpu::find_named(name)).map(Gpu::number);
        let numbers: std::collections::BTreeSet<u32> = numbers.collect();
        let list = numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        job_args.extend((!list.is_empty()).then(|| format!("-D__CUDA_ARCH_LIST__={list}")), OFFLOADING);
    }
}

pub fn add_libc_wrappers(cc1: &Cc1Context, job_args: &mut ArgList) {
    if !cc1.args.has(O::nostdinc)
        && should_include_offload_headers(cc1.args)
        && !cc1.args.has(O::nobuiltininc)
        && cc1.driver.model() == Some(Model::OpenMp)
    {
        include::add_system_args(job_args, path::join([&cc1.config.resource_dir, "include/llvm_libc_wrappers"]));
    }
}

/// Runs `work` for the job's toolchain, then for those of the other side.
pub fn for_each_toolchain(cc1: &Cc1Context, mut work: impl FnMut(&dyn Toolchain, &ToolchainContext)) {
    work(cc1.toolchain, cc1.context);
    let others = match (cc1.job.offload_kind, cc1.driver.offloading.get()) {
        (OffloadKind::Host(_), Some(offloading)) => &offloading.toolchains[..],
        (OffloadKind::Device(_), Some(offloading)) => std::slice::from_ref(&offloading.host),
        _ => &[],
    };
    others.iter().for_each(|other| work(&**other, &cc1.context.as_seen_by(&**other)));
}

pub fn new_driver(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.enabled(O::foffload_via_llvm, O::fno_offload_via_llvm) {
        return job_args.extend(["--offload-new-driver", "-foffload-via-llvm"], arg);
    }
    let is_default = cc1
        .driver
        .model()
        .is_some_and(|model| model == Model::Cuda || cc1.config.has(Behavior::HipUsesNewOffloadDriver));
    job_args.push_if(
        "--offload-new-driver",
        cc1.args.flag(O::offload_new_driver, O::no_offload_new_driver, is_default).on(),
    );
}

pub fn add_language_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    if cc1.job.offload_kind.model() == Some(Model::Hip) {
        job_args
            .push_if("-fhip-new-launch-api", args.flag(O::fhip_new_launch_api, O::fno_hip_new_launch_api, true).on());
        args.render_enabled(O::fgpu_allow_device_init, O::fno_gpu_allow_device_init, job_args);
        args.render_last(O::hipstdpar, job_args);
        args.render_last(O::hipstdpar_interpose_alloc, job_args);
        args.render_enabled(O::fhip_kernel_arg_name, O::fno_hip_kernel_arg_name, job_args);
    }
    if cc1.job.offload_kind.is_gpu_language() {
        args.render_enabled(O::fgpu_rdc, O::fno_gpu_rdc, job_args);
        args.render_enabled(O::fgpu_defer_diag, O::fno_gpu_defer_diag, job_args);
        if let Some(arg) = args.enabled(O::fgpu_exclude_wrong_side_overloads, O::fno_gpu_exclude_wrong_side_overloads) {
            job_args.extend(["-fgpu-exclude-wrong-side-overloads", "-fgpu-defer-diag"], arg);
        }
    }
    job_args.push_if("--no-offloadlib", args.enabled(O::no_offloadlib, O::offloadlib));
}

fn add_approximations_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.job.offload_kind.is_gpu_language() {
        let fast = cc1.args.flag(O::ffast_math, O::fno_fast_math, false).value;
        job_args.push_if(
            "-fgpu-approx-transcendentals",
            cc1.args.flag(O::fgpu_approx_transcendentals, O::fno_gpu_approx_transcendentals, fast).on(),
        );
    } else {
        cc1.args.claim([O::fgpu_approx_transcendentals, O::fno_gpu_approx_transcendentals]);
    }
}

/// The host's object holds the devices' code.
pub fn add_embedding_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, model) = (cc1.args, cc1.job.offload_kind.model());
    let packaged = (is_relocatable(args) && cc1.driver.uses_new_driver(args))
        || matches!(model, Some(Model::OpenMp | Model::Sycl));
    for (index, input) in cc1.job.inputs[1..].iter().filter(|input| input.kind != FileType::Nothing).enumerate() {
        match cc1.job.offload_kind {
            OffloadKind::Host(_) if packaged => {
                job_args.push(format!("-fembed-offload-object={}", input.path()), input.origin)
            }
            _ if cc1.job.offload_kind.is_gpu_language() && index == 0 => {
                job_args.pair("-fcuda-include-gpubinary", input.path().to_owned(), input.origin)
            }
            _ => {}
        }
    }
    if model == Some(Model::Cuda) {
        args.render_enabled(O::fcuda_short_ptr, O::fno_cuda_short_ptr, job_args);
    }
    if let Some(cuid) = cc1.job.input().cuid.as_ref().filter(|_| cc1.job.offload_kind.is_gpu_language()) {
        job_args.push(format!("-cuid={}", cuid.value), cuid.origin);
    }
    add_approximations_args(cc1, job_args);
    if model == Some(Model::Hip) {
        job_args.push("-fcuda-allow-variadic-functions", OFFLOADING);
        args.render_last(O::fgpu_default_stream_EQ, job_args);
    }
}

pub fn add_device_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, Some(model)) = (cc1.args, cc1.job.offload_kind.device_model().filter(|model| *model != Model::Sycl))
    else {
        return;
    };
    if model == Model::OpenMp {
        job_args.push("-fopenmp-is-target-device", OFFLOADING);
        job_args.push_if("-fcuda-is-device", args.last(O::foffload_via_llvm));
        let host = cc1.job.inputs[1..].iter().find(|input| input.kind != FileType::Nothing);
        return host
            .into_iter()
            .for_each(|host| job_args.pair("-fopenmp-host-ir-file-path", host.path().to_owned(), host.origin));
    }
    if let Some(arg) = args.last(O::fgpu_inline_threshold_EQ).filter(|arg| !arg.value().is_empty()) {
        job_args.pair("-mllvm", format!("-inline-threshold={}", arg.value()), arg);
    }
    if model == Model::Hip {
        args.render_enabled(
            O::fno_hip_fp32_correctly_rounded_divide_sqrt,
            O::fhip_fp32_correctly_rounded_divide_sqrt,
            job_args,
        );
    }
}

pub fn add_openmp_targets_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let (OffloadKind::Host(Model::OpenMp), Some(offloading)) = (cc1.job.offload_kind, cc1.driver.offloading.get()) {
        let triples: Vec<&str> =
            offloading.toolchains.iter().map(|toolchain| toolchain.base().triple.as_str()).collect();
        job_args.push(format!("--offload-targets={}", triples.join(",")), OFFLOADING);
    }
}

const SYCL: Origin = Origin::Default(DefaultRule::Offloading);

pub fn add_offload_kind_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.job.offload_kind.model() != Some(Model::Sycl) {
        return;
    }
    if cc1.job.offload_kind.device().is_some() {
        if !cc1.config.has(Behavior::OffloadAuxTripleEverywhere) {
            job_args.pair("-aux-triple", triple::normalize(cc1.config.host_triple.as_str()), SYCL);
        }
        job_args.push("-fsycl-is-device", SYCL);
        job_args.push_if("-O2", (!cc1.args.has(O::O_Group)).then_some(SYCL));
    } else {
        job_args.push("-fsycl-is-host", SYCL);
    }
    match cc1.args.last(O::sycl_std_EQ) {
        Some(arg) => arg.render(job_args),
        None => job_args.push("-sycl-std=2020", SYCL),
    }
}
