//! Links code for AMD's GPUs, and packs it into HIP's fat binaries.

use options::Opt as O;
use plan::{DefaultRule, JobArg};
use release::Behavior;
use target::Tool;

use crate::toolchain::{Command, JobContext};
use crate::tools::cc1::systems::get_code_object_version;
use crate::tools::link::Link;
use crate::tools::offload::tools::{THIN_LTO, add_compression_args, bundle_triple};
use crate::tools::offload::{archives, translator};
use crate::types::file_type::FileType;
use crate::types::path;

pub fn for_hip(job: &JobContext) -> Vec<Command> {
    match job.output.kind {
        FileType::HipFatBinary => build_fat_binary_commands(job, job.output.path()),
        FileType::Object if job.input().kind == FileType::Image => build_embedded_commands(job),
        FileType::LlvmBitcode => build_bitcode_commands(job, job.output.path()),
        _ if job.triple.is_spirv() => build_spirv_commands(job),
        _ => build_code_object_commands(job),
    }
}

/// Adds the inputs, and returns the commands that take the rest of them out of archives.
fn build_files_commands(link: &mut Link) -> Vec<Command> {
    let job = link.job;
    job.inputs.iter().for_each(|input| input.render(&mut link.job_args));
    archives::unbundle(link, "amdgcn", job.args.value(O::mcpu_EQ).unwrap_or_default())
}

fn build_bitcode_commands(job: &JobContext, output: &str) -> Vec<Command> {
    let mut link = Link::new(job);
    link.job_args.pair("-o", output.to_owned(), job.output.origin);
    [build_files_commands(&mut link), link.finish_with(job.context.find_program("llvm-link"))].concat()
}

fn build_spirv_commands(job: &JobContext) -> Vec<Command> {
    const OPTIONS: &str = "--spirv-max-version=1.6 --spirv-ext=+all --spirv-allow-unknown-intrinsics --spirv-lower-const-expr \
    --spirv-preserve-auxdata --spirv-debug-info-version=nonsemantic-shader-200";
    let linked = translator::allocate_intermediate(job, "linked");
    let linker = build_bitcode_commands(job, &linked);
    let Some(arg) =
        job.args.flag(O::use_spirv_backend, O::no_use_spirv_backend, job.config.has(Behavior::SpirvUsesBackend)).on()
    else {
        return [linker, translator::translate(job, OPTIONS, linked)].concat();
    };
    let mut backend = Link::new(job);
    backend.add_args(arg, "-cc1 -triple=spirv64-amd-amdhsa -emit-obj -disable-llvm-optzns");
    backend.add_arg(DefaultRule::TemporaryFile, linked);
    backend.add_output_args();
    [linker, backend.finish_with(job.context.get_driver_program())].concat()
}

fn add_features_args(link: &mut Link, features: &[JobArg]) {
    if let Some(first) = features.first() {
        link.job_args.push(
            format!("-plugin-opt=-mattr={}", Vec::from_iter(features.iter().map(|argument| &*argument.text)).join(",")),
            first.origin,
        );
    }
}

fn build_code_object_commands(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    link.add_args(
        DefaultRule::DeviceLink,
        "-flavor gnu -m elf64_amdgpu --no-undefined -shared -plugin-opt=-amdgpu-internalize-symbols",
    );
    if job.args.peek(O::O_Group).is_some_and(|arg| arg.is(O::O4)) {
        job.context.refuse("'-O4', on which clang crashes,");
    }
    link.on(O::hipstdpar, "-plugin-opt=-amdgpu-enable-hipstdpar");
    link.add_code_generator_args(DefaultRule::DeviceLink.into());
    add_features_args(&mut link, job.context.target().get_features(Tool::Compiler).as_slice());
    if job.context.is_thin_lto() {
        link.add_args(job.context.get_origin(O::foffload_lto_EQ, DefaultRule::DeviceLink), THIN_LTO);
    }
    job.args.peek_all(O::mllvm).for_each(|arg| link.job_args.push(format!("-plugin-opt={}", arg.value()), arg));
    link.job_args.push_if("-save-temps", job.config.command_line.args.peek(O::save_temps_EQ));
    link.compress_debug_sections();
    link.add_args(DefaultRule::DeviceLink, "--whole-archive");
    for arg in job.args.all(O::Xoffload_linker) {
        let value = &arg.values()[1];
        link.job_args.push(
            value.split_once("-mllvm=").map_or_else(|| value.clone(), |(_, option)| format!("-plugin-opt={option}")),
            arg,
        );
    }
    link.add_output_args();
    let extraction = build_files_commands(&mut link);
    link.add_args(DefaultRule::DeviceLink, "--no-whole-archive");
    [extraction, link.finish_with(job.context.find_program("lld"))].concat()
}

fn build_fat_binary_commands(job: &JobContext, output: &str) -> Vec<Command> {
    let (mut bundler, kind) = (
        Link::new(job),
        if job.inputs.iter().any(|input| input.offload_kind.device().is_some_and(|device| device.triple().is_amdgcn()))
            && get_code_object_version(job.args) >= 4
        {
            "hipv4"
        } else {
            "hip"
        },
    );
    let devices = job.inputs.iter().filter_map(|input| input.offload_kind.device());
    let targets: String = devices
        .map(|device| format!(",{kind}-{}-{}", bundle_triple(device.triple(), ""), device.arch_name()))
        .collect();
    bundler.add_args(DefaultRule::OffloadBundle, "-type=o -bundle-align=4096");
    bundler.add_arg(DefaultRule::OffloadBundle, format!("-targets=host-x86_64-unknown-linux-gnu{targets}"));
    bundler.add_args(DefaultRule::OffloadBundle, "-input=/dev/null");
    job.inputs.iter().for_each(|input| bundler.job_args.push(format!("-input={}", input.path()), input.origin));
    bundler.job_args.push(format!("-output={output}"), job.output.origin);
    add_compression_args(job.args, &mut bundler.job_args);
    bundler.finish_with(job.context.find_program("clang-offload-bundler"))
}

/// Makes a host object that holds the fat binary.
fn build_embedded_commands(job: &JobContext) -> Vec<Command> {
    // The assembly file that does so names symbols that are read from the objects.
    if !job.args.has(O::_HASH_HASH_HASH) || job.args.has([O::fhip_dump_offload_linker_script, O::v]) {
        job.context.refuse("writing the assembly that embeds relocatable device code");
    }
    let name = path::stem(job.output.path());
    let [assembly, binary] = ["mcin", "hipfb"].map(|suffix| job.driver.allocate_intermediate_file(name, suffix));
    let mut assembler = Link::new(job);
    assembler.job_args.pair(
        "-target",
        triple::normalize(job.config.host_triple.as_str()),
        job.context.get_triple_origin(),
    );
    assembler.add_output_args();
    assembler.add_args(DefaultRule::ToolInterface, "-x assembler");
    assembler.add_arg(DefaultRule::TemporaryFile, assembly);
    assembler.add_args(DefaultRule::ToolInterface, "-c");
    [build_fat_binary_commands(job, &binary), assembler.finish_with(job.context.get_driver_program())].concat()
}

/// For a GPU that is the target itself.
pub fn build_standalone_commands(job: &JobContext) -> Vec<Command> {
    let mut link = Link::new(job);
    if !link.has(O::r) {
        link.add_args(DefaultRule::DeviceLink, "--no-undefined -shared");
    }
    let links_runtimes = job.config.has(Behavior::GpuLinksRuntimes);
    if links_runtimes {
        link.on(O::hipstdpar, "-plugin-opt=-amdgpu-enable-hipstdpar");
    }
    if job.context.lto.is_some() {
        link.add_lto_args();
    } else if let Some(arg) = job.args.last(O::mcpu_EQ) {
        link.job_args.push(
            format!(
                "-plugin-opt=mcpu={}",
                job.context.target().get_cpu(Tool::Compiler).map(|cpu| cpu.value).unwrap_or_default()
            ),
            arg,
        );
    }
    link.compress_debug_sections();
    link.add_library_paths();
    link.pass(O::L);
    link.add_inputs();
    add_features_args(&mut link, &job.context.target().get_mentioned_features(Tool::Compiler));
    if links_runtimes {
        link.add_profile_runtime_args();
        link.add_sanitizers_args();
    }
    link.add_gpu_libc_args();
    link.add_output_args();
    link.finish()
}
