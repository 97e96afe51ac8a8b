//! The programs that put the host's and the devices' files together and take them apart.

use options::{Arg, Args, Opt as O};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::Triple;

use crate::toolchain::{Command, Device, InputInfo, JobContext, Linkage, ToolchainContext};
use crate::tools::link::Link;
use crate::types::file_type::FileType;
use crate::types::offload::{Model, get_openmp_triple, should_link_offload_libraries};
use crate::types::settings::Lto;

/// The options that the linker wrapper hands to the compiler that links each device's code.
const FOR_DEVICE_COMPILER: &[O] = &[
    O::v,
    O::cuda_path_EQ,
    O::rocm_path_EQ,
    O::O_Group,
    O::g_Group,
    O::g_flags_Group,
    O::R_value_Group,
    O::R_Group,
    O::Xcuda_ptxas,
    O::ftime_report,
    O::ftime_trace,
    O::ftime_trace_EQ,
    O::ftime_trace_granularity_EQ,
    O::ftime_trace_verbose,
    O::fsave_optimization_record,
    O::fsave_optimization_record_EQ,
    O::fno_save_optimization_record,
    O::foptimization_record_file_EQ,
    O::foptimization_record_passes_EQ,
    O::save_temps_EQ,
    O::mcode_object_version_EQ,
    O::fno_lto,
    O::flto_partitions_EQ,
    O::flto_EQ,
    O::use_spirv_backend,
];

/// Whether [`Behavior::LinkerWrapperForwardsMore`] forwards `arg`, which may depend on an installed runtime.
fn is_additionally_forwarded(context: &ToolchainContext, arg: &Arg) -> bool {
    let has_runtime = |name| context.config.host.exists(&context.get_compiler_rt(name, Linkage::Static));
    match arg.opt() {
        O::hip_path_EQ
        | O::no_canonical_prefixes
        | O::hipspv_pass_plugin_EQ
        | O::no_use_spirv_backend
        | O::fmultilib_flag
        | O::fsanitize_trap_EQ
        | O::fno_sanitize_trap_EQ
        | O::fslp_vectorize
        | O::fno_slp_vectorize
        | O::hipstdpar => true,
        O::fprofile_generate
        | O::fprofile_generate_EQ
        | O::fprofile_instr_generate
        | O::fprofile_instr_generate_EQ
        | O::fcoverage_mapping
        | O::fno_coverage_mapping
        | O::fcoverage_compilation_dir_EQ
        | O::ffile_compilation_dir_EQ
        | O::fcoverage_prefix_map_EQ => has_runtime("profile"),
        O::fsanitize_EQ | O::fno_sanitize_EQ | O::fsanitize_minimal_runtime | O::fno_sanitize_minimal_runtime => {
            has_runtime("ubsan_minimal")
        }
        _ => false,
    }
}

/// The bundler's triples have all four parts.
pub fn bundle_triple(triple: &Triple, missing: &str) -> String {
    let text = triple::normalize(triple.as_str());
    let absent = 4usize.saturating_sub(text.split('-').count());
    text + &format!("-{missing}").repeat(absent)
}

pub fn add_compression_args(args: &Args, job_args: &mut ArgList) {
    job_args.push_if("--compress", args.enabled(O::offload_compress, O::no_offload_compress));
    job_args.push_if("--verbose", args.last(O::v));
    if let Some(arg) = args.last(O::offload_compression_level_EQ) {
        job_args.push(format!("--compression-level={}", arg.value()), arg);
    }
}

fn start_bundler<'a>(job: &'a JobContext<'a>, kind: FileType, parts: &[InputInfo]) -> Link<'a> {
    let target = |part: &InputInfo| match part.offload_kind.device() {
        None => format!("host-{}", bundle_triple(job.triple, "unknown")),
        Some(device) => {
            format!("{}-{}-{}", device.model.name(), bundle_triple(device.triple(), "unknown"), device.arch_name())
        }
    };
    let mut bundler = Link::new(job);
    bundler.add_arg(DefaultRule::OffloadBundle, format!("-type={}", kind.get_suffix(false)));
    bundler.add_arg(
        DefaultRule::OffloadBundle,
        format!("-targets={}", parts.iter().map(target).collect::<Vec<_>>().join(",")),
    );
    bundler
}

pub fn bundle(job: &JobContext) -> Vec<Command> {
    let mut bundler = start_bundler(job, job.output.kind, job.inputs);
    bundler.job_args.push(format!("-output={}", job.output.path()), job.output.origin);
    job.inputs.iter().for_each(|input| bundler.job_args.push(format!("-input={}", input.path()), input.origin));
    add_compression_args(job.args, &mut bundler.job_args);
    bundler.finish_with(job.context.find_program("clang-offload-bundler"))
}

pub fn unbundle(job: &JobContext, outputs: &[InputInfo]) -> Vec<Command> {
    let mut bundler = start_bundler(job, job.input().kind, outputs);
    bundler.job_args.push(format!("-input={}", job.input().path()), job.input().origin);
    outputs.iter().for_each(|output| bundler.job_args.push(format!("-output={}", output.path()), output.origin));
    bundler.add_args(DefaultRule::OffloadBundle, "-unbundle -allow-missing-bundles");
    bundler.on(O::v, "-verbose");
    bundler.finish_with(job.context.find_program("clang-offload-bundler"))
}

pub fn build_package_commands(job: &JobContext) -> Vec<Command> {
    let mut packager = Link::new(job);
    packager.add_output_args();
    for (input, device) in job.inputs.iter().filter_map(|input| Some((input, input.offload_kind.device()?))) {
        let bound = job.toolchains.bind(&device.toolchain, device.arch.as_deref(), Some(device.model));
        let context = bound.context(job.outer);
        let arch = device
            .arch
            .as_deref()
            .or_else(|| context.args.value(O::march_EQ))
            .filter(|arch| !arch.is_empty())
            .unwrap_or("generic");
        let mut image = format!(
            "--image=file={},triple={},arch={arch},kind={}",
            input.path(),
            device.triple(),
            device.model.name()
        );
        let mut features = ArgList::default();
        crate::tools::cc1::add_features_args(&context, &mut features);
        if context.lto.is_some() {
            features
                .texts()
                .filter(|argument| !argument.starts_with("-target"))
                .for_each(|feature| image += &format!(",feature={feature}"));
        }
        packager.job_args.push(image, input.origin);
    }
    packager.finish_with(job.context.find_program("llvm-offload-binary"))
}

/// Links the devices' code, then runs the host's linker.
pub fn wrap_link(job: &JobContext) -> Vec<Command> {
    let (mut wrapper, args, is_fat_binary) = (Link::new(job), job.args, job.output.kind == FileType::HipFatBinary);
    for (toolchain, model) in job
        .driver
        .offloading
        .get()
        .into_iter()
        .flat_map(|each| each.toolchains.iter().map(|toolchain| (toolchain, each.model)))
    {
        let bound = job.toolchains.bind(toolchain, Some(""), Some(model));
        add_device_args(
            &bound.context(job.outer),
            &Device { model, toolchain: toolchain.clone(), arch: None },
            &mut wrapper.job_args,
        );
    }
    let forwards_more = job.config.has(Behavior::LinkerWrapperForwardsMore);
    if is_fat_binary {
        wrapper.job_args.retain(|argument| !argument.text.ends_with("=-v"));
    }
    wrapper.add_arg(
        DefaultRule::Offloading,
        format!(
            "--host-triple={}",
            job.toolchain.device_host().filter(|_| forwards_more).map_or(job.triple, |host| host.triple())
        ),
    );
    wrapper.job_args.push_if("--wrapper-verbose", args.last(O::v).filter(|_| !is_fat_binary));
    args.render_last(O::cuda_path_EQ, &mut wrapper.job_args);
    for arg in [O::cuda_path_EQ, O::rocm_path_EQ].into_iter().filter(|_| forwards_more).filter_map(|opt| args.last(opt))
    {
        wrapper.job_args.push(format!("--device-compiler={}{}", arg.opt().spelling(), arg.value()), arg);
    }
    let mut commands = job.toolchain.link(job);
    for arg in args.all([O::Xoffload_compiler, O::Xoffload_linker]) {
        let tool = if arg.is(O::Xoffload_linker) { "linker" } else { "compiler" };
        let triple = arg.value().get(1..).map(|name| format!("{}=", get_openmp_triple(name))).unwrap_or_default();
        wrapper.job_args.push(format!("--device-{tool}={triple}{}", arg.values()[1]), arg);
    }
    wrapper.job_args.push_if("--embed-bitcode", args.enabled(O::fopenmp_target_jit, O::fno_openmp_target_jit));
    wrapper.on(O::save_temps_EQ, "--save-temps");
    let links_libc = should_link_offload_libraries(args)
        && !args.has([O::nostdlib, O::r, O::nodefaultlibs, O::nolibc, O::nogpulibc]);
    for toolchain in job
        .driver
        .offloading
        .get()
        .iter()
        .filter(|each| each.model == Model::OpenMp)
        .flat_map(|each| &each.toolchains)
        .filter(|_| links_libc)
    {
        let (device, triple) = (job.context.as_seen_by(&**toolchain), &toolchain.base().triple);
        let libc = device.get_header_directory().map(|_| ["-lc", "-lm"]).into_iter().flatten();
        let builtins = device
            .config
            .filter_existing(device.get_compiler_rt("builtins", Linkage::Static))
            .map(|_| "-lclang_rt.builtins");
        wrapper.job_args.extend(
            libc.chain(builtins).map(|library| format!("--device-linker={triple}={library}")),
            DefaultRule::DeviceLibraries,
        );
    }
    let Some(linker) = commands.last_mut() else {
        job.context.refuse("wrapping a link that cannot be made");
        return commands;
    };
    wrapper.add_arg(DefaultRule::Offloading, format!("--linker-path={}", linker.job.program));
    if is_fat_binary {
        wrapper.add_args(DefaultRule::DeviceLink, "--emit-fatbin-only");
        wrapper.add_output_args();
        job.inputs.iter().for_each(|input| input.render(&mut wrapper.job_args));
    } else {
        wrapper.job_args.append(std::mem::take(&mut linker.job.args));
    }
    add_compression_args(args, &mut wrapper.job_args);
    match args.last(O::offload_jobs_EQ) {
        Some(arg)
            if arg.value() == "jobserver"
                || options::number::decimal::<u32>(arg.value()).is_some_and(|count| count > 0) =>
        {
            wrapper.job_args.push(format!("--wrapper-jobs={}", arg.value()), arg);
        }
        Some(arg) => job.diagnostics.report_invalid_integer(arg, arg.value()),
        None => {}
    }
    wrapper.job_args.push_if("--no-canonical-prefixes", args.peek(O::no_canonical_prefixes).filter(|_| forwards_more));
    let program = job.context.find_program("clang-linker-wrapper");
    linker.job =
        plan::Job { program: program.value, program_origin: program.origin, args: wrapper.job_args, in_process: false };
    commands
}

fn add_device_args(context: &ToolchainContext, device: &Device, job_args: &mut ArgList) {
    let (triple, mut compiler, mut linker) = (device.triple(), ArgList::default(), ArgList::default());
    let forwards_more = context.config.has(Behavior::LinkerWrapperForwardsMore);
    for arg in context.args.options() {
        let is_directly_in =
            |ids: &[O]| ids.contains(&arg.opt()) || arg.opt().group().is_some_and(|group| ids.contains(&group));
        match arg.opt() {
            O::Zlinker_input => arg.render_values(&mut linker),
            O::cuda_path_EQ | O::rocm_path_EQ if forwards_more => continue,
            O::mllvm if !triple.is_nvptx() && device.toolchain.base().defaults.links_bitcode => arg.render(&mut linker),
            _ if is_directly_in(FOR_DEVICE_COMPILER) || (forwards_more && is_additionally_forwarded(context, arg)) => {
                arg.render(&mut compiler)
            }
            _ => continue,
        }
        if forwards_more {
            arg.claim();
        }
    }
    if forwards_more
        && triple.is_spirv()
        && triple.vendor() != triple::Vendor::Amd
        && device.model != Model::Sycl
        && context.lto.is_none()
    {
        linker.extend(["--allow-partial-linkage", "--create-library"], DefaultRule::DeviceLink);
    }
    context
        .args
        .all(O::offload_arch_EQ)
        .for_each(|arg| job_args.extend(arg.values().iter().map(|arch| format!("--should-extract={arch}")), arg));
    if device.model == Model::OpenMp
        && triple.is_gpu()
        && !triple.is_spirv()
        && !context.config.command_line.args.has(O::no_offloadlib)
    {
        linker.push("-lompdevice", DefaultRule::DeviceLibraries);
    }
    let mut forward = |tool: &str, arguments: &ArgList| {
        arguments
            .as_slice()
            .iter()
            .for_each(|argument| job_args.push(format!("--device-{tool}={triple}={}", argument.text), argument.origin))
    };
    forward("compiler", &compiler);
    forward("linker", &linker);
    let Some(lto) = context.lto else { return };
    job_args.push(format!("--device-compiler={triple}=-flto={}", lto.value.name()), lto.origin);
    if lto.value == Lto::Thin && triple.is_amdgpu() {
        let internal = (device.model == Model::OpenMp).then_some("-plugin-opt=-amdgpu-internalize-symbols");
        let options = THIN_LTO.split(' ').chain(internal);
        job_args.extend(options.map(|option| format!("--device-linker={triple}={option}")), lto.origin);
    }
}

/// The back end cannot call into another object file, so ThinLTO must import everything.
pub const THIN_LTO: &str = "-plugin-opt=-force-import-all -plugin-opt=-avail-extern-to-local -plugin-opt=-avail-extern-gv-in-addrspace-to-local=3";
