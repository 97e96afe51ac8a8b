//! The cc1 arguments that clang adds for one system or GPU outside of its toolchain.

use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule};
use release::Behavior;

use crate::detect::cuda::CudaInstallation;
use crate::detect::cuda_gpu::CudaVersion;
use crate::toolchain::ToolchainContext;
use crate::tools::cc1::{Cc1Context, profile};
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::file_type::{FileType, Language};
use crate::types::sanitizer_kinds::{ADDRESS, THREAD};

/// The first arguments of a cc1 or cc1as job.
pub fn add_code_object_args(context: &ToolchainContext, for_compiler: bool, job_args: &mut ArgList) {
    if let Some(arg) = context.args.peek(O::mcode_object_version_EQ).filter(|_| context.effective.is_amdgpu()) {
        let version = get_code_object_version(context.args);
        job_args.extend(for_compiler.then(|| format!("-mcode-object-version={version}")), arg);
        job_args.pair("-mllvm", format!("--amdhsa-code-object-version={version}"), arg);
    }
}

pub fn get_code_object_version(args: &Args) -> u32 {
    args.value(O::mcode_object_version_EQ).map_or(6, |value| options::number::any_radix(value).unwrap_or(6))
}

/// The macros that the system's headers need, unless the command defines them.
pub fn add_zos_macros(context: &ToolchainContext, is_cxx: bool, job_args: &mut ArgList) {
    if !context.triple.is_zos() {
        return;
    }
    let mentions = |opt, name: &str| context.args.peek_all(opt).any(|arg| arg.value().split('=').next() == Some(name));
    let needed = ["_UNIX03_WITHDRAWN", "_OPEN_DEFAULT"].into_iter().chain(is_cxx.then_some("_XOPEN_SOURCE=600"));
    let unmentioned = needed.filter(|argument| {
        [O::D, O::U].into_iter().all(|opt| !mentions(opt, argument.split('=').next().unwrap_or(argument)))
    });
    job_args.extend(unmentioned.map(|argument| format!("-D{argument}")), DefaultRule::SystemHeaderMacros);
}

pub fn reject_aix_link_options(context: &ToolchainContext) {
    for arg in context.args.peek_all([O::b, O::K, O::mxcoff_build_id_EQ]).filter(|_| !context.triple.is_aix()) {
        context.diagnostics.report_unsupported_for_target(arg.spelling(), context.effective);
    }
}

/// The stubs of the sanitizers that the command uses, without `lib` or an extension.
pub fn get_playstation_sanitizer_stubs(context: &ToolchainContext) -> Vec<String> {
    let requested = SanitizerArgs::parse(context);
    let stubs = [
        (requested.needs_ubsan_runtime(), "UB"),
        (requested.has(ADDRESS), "Address"),
        (requested.has(THREAD), "Thread"),
    ];
    let name = |kind| {
        if context.triple.is_ps4() {
            format!("SceDbg{kind}Sanitizer_stub_weak")
        } else {
            format!("Sce{kind}Sanitizer_nosubmission_stub_weak")
        }
    };
    stubs.into_iter().filter(|stub| stub.0).map(|stub| name(stub.1)).collect()
}

/// An object file names the runtimes that it needs.
pub fn add_playstation_libraries(context: &ToolchainContext, job_args: &mut ArgList) {
    if !context.triple.is_ps() || context.args.has([O::nostdlib, O::nodefaultlibs]) {
        return;
    }
    let runtime = if context.triple.is_ps4() {
        "--dependent-lib=libclang_rt.profile-x86_64.a"
    } else {
        "--dependent-lib=libclang_rt.profile_nosubmission.a"
    };
    job_args.push_if(runtime, profile::get_profile_generation_arg(context.args));
    job_args.extend(
        get_playstation_sanitizer_stubs(context).into_iter().map(|stub| format!("--dependent-lib=lib{stub}.a")),
        context.get_origin(O::fsanitize_EQ, DefaultRule::DefaultSanitizers),
    );
}

/// The cc1 arguments for HLSL source, on any target.
pub fn add_hlsl_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    const PASSED_ON: [O; 16] = [
        O::hlsl_all_resources_bound,
        O::dxil_validator_version,
        O::res_may_alias,
        O::D,
        O::I,
        O::O,
        O::emit_llvm,
        O::disable_llvm_passes,
        O::fnative_half_type,
        O::fnative_int16_type,
        O::fmatrix_memory_layout_EQ,
        O::hlsl_entrypoint,
        O::fdx_rootsignature_define,
        O::fdx_rootsignature_version,
        O::fhlsl_spv_use_unknown_image_format,
        O::fhlsl_spv_enable_maximal_reconvergence,
    ];
    if cc1.kind() == FileType::Source(Language::Hlsl) {
        PASSED_ON.into_iter().filter_map(|opt| cc1.args.last(opt)).for_each(|arg| arg.render_as_input(job_args));
        if !cc1.args.has(O::dxc_no_stdinc) && !cc1.args.has(O::nostdinc) {
            job_args.push("-finclude-default-header", cc1.job.input().origin);
        }
    }
}

pub fn get_ptx_feature(context: &ToolchainContext) -> Option<String> {
    if context.args.peek(O::cuda_path_EQ).is_some_and(|arg| !arg.base().is(O::cuda_path_EQ)) {
        context.refuse("a CUDA toolkit for one side alone");
    }
    // For this clang searches again without regard to the host, and so misses a toolkit under `Program Files`.
    let release = || {
        if context.config.host_triple.is_windows() {
            CudaInstallation::detect(context.config, context.triple).release
        } else {
            context.driver.cuda().release
        }
    };
    let detected = || Some(format!("+ptx{}", CudaVersion::get_ptx(release(), context.config.has(Behavior::Cuda13))?));
    context.args.value(O::cuda_feature_EQ).map(str::to_owned).or_else(detected)
}
