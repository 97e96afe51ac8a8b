//! The header search paths of the CUDA and ROCm installations.

use options::Opt as O;
use plan::{ArgList, DefaultRule};

use crate::detect::cuda::CudaInstallation;
use crate::detect::rocm::Rocm;
use crate::toolchain::{ToolchainContext, include};
use crate::types::offload::should_include_offload_headers;
use crate::types::path;

pub fn add_cuda_includes(cuda: &CudaInstallation, context: &ToolchainContext, job_args: &mut ArgList) {
    if let Some(gpu) = context
        .args
        .peek(O::march_EQ)
        .filter(|_| context.triple.is_nvptx() && should_include_offload_headers(context.args))
    {
        cuda.check_supports(gpu.value(), context.args, context.diagnostics);
    }
    if !context.args.has(O::nobuiltininc) {
        include::add_system_args(job_args, path::join([&context.config.resource_dir, "include/cuda_wrappers"]));
    }
    match should_include_offload_headers(context.args) {
            true if cuda.is_valid => job_args.pair("-include", "__clang_cuda_runtime_wrapper.h", DefaultRule::CudaInstallation),
            true => context.diagnostics.error(
                "cannot find CUDA installation; provide its path via '--cuda-path', or pass '-nocudainc' to build without CUDA includes",
            ),
            false => {}
        }
}

pub fn add_rocm_includes(rocm: &Rocm, context: &ToolchainContext, job_args: &mut ArgList) {
    let wrapped = rocm.version > (3, 5) && !context.args.has(O::nohipwrapperinc);
    if !context.args.has(O::nobuiltininc) {
        include::add_system_args(
            job_args,
            path::join([&context.config.resource_dir, if wrapped { "include/cuda_wrappers" } else { "" }]),
        );
    }
    if !should_include_offload_headers(context.args) {
        return add_parallel_algorithms_args(rocm, context, job_args);
    }
    if !rocm.has_runtime {
        let text = "cannot find HIP runtime; provide its path via '--rocm-path', or pass '-nogpuinc' to build without HIP runtime";
        return context.diagnostics.error(text);
    }
    job_args.pair("-idirafter", path::join([&rocm.directory, "include"]), context.driver.record_probe(&rocm.directory));
    if wrapped {
        job_args.pair("-include", "__clang_hip_runtime_wrapper.h", DefaultRule::HipRuntime);
    }
    add_parallel_algorithms_args(rocm, context, job_args);
}

/// `--hipstdpar` runs C++'s parallel algorithms on the GPU, through three libraries of headers.
fn add_parallel_algorithms_args(rocm: &Rocm, context: &ToolchainContext, job_args: &mut ArgList) {
    let Some(origin) = context.args.last(O::hipstdpar) else { return };
    let named = |opt, marker: &str| {
        context
            .args
            .value(opt)
            .filter(|directory| !directory.is_empty() && context.config.host.exists(&format!("{directory}/{marker}")))
            .map(str::to_owned)
    };
    let installed = |below: &str| context.config.filter_existing(path::join([&rocm.directory, "include", below]));
    let thrust = named(O::hipstdpar_thrust_path_EQ, "thrust").or_else(|| installed("thrust"));
    let local = named(O::hipstdpar_path_EQ, "hipstdpar_lib.hpp").or_else(|| {
        installed("thrust/system/hip/hipstdpar/hipstdpar_lib.hpp")
            .filter(|_| !context.args.has(O::hipstdpar_path_EQ))?;
        Some(format!("{}/system/hip/hipstdpar", thrust.as_ref()?))
    });
    let needs = |library: &str, option: &str| {
        format!(
            "cannot find {library}, which is required by the HIP Standard Parallelism Acceleration library; provide it via '--hipstdpar-{option}-path'"
        )
    };
    match (local, thrust, named(O::hipstdpar_prim_path_EQ, "rocprim").or_else(|| installed("rocprim"))) {
        (None, ..) => context
            .diagnostics
            .error("cannot find HIP Standard Parallelism Acceleration library; provide it via '--hipstdpar-path'"),
        (_, None, _) => context.diagnostics.error(needs("rocThrust", "thrust")),
        (.., None) => context.diagnostics.error(needs("rocPrim", "prim")),
        (Some(local), Some(thrust), Some(primitives)) => {
            [thrust, primitives, local]
                .into_iter()
                .for_each(|directory| job_args.pair("-idirafter", directory, origin));
            job_args.pair("-include", "hipstdpar_lib.hpp", origin);
        }
    }
}
