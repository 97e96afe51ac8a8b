//! HIP and CUDA on any SPIR-V device, with chipStar's runtime.

use std::rc::Rc;

use options::{Args, Opt as O};
use plan::{ArgList, DefaultRule};
use triple::Triple;

use crate::toolchain::{Base, Command, JobContext, Toolchain, ToolchainContext};
use crate::toolchains::{amdgpu, gnu};
use crate::tools::link::Link;
use crate::tools::offload::{archives, translator};
use crate::types::action_kind::Step;
use crate::types::debug::Level;
use crate::types::defaults::Defaults;
use crate::types::file_type::FileType;
use crate::types::offload::{should_include_offload_headers, should_link_offload_libraries};
use crate::types::path;
use crate::types::sanitizers::Sanitizers;

struct HipSpirV {
    base: Base,
    host: Rc<dyn Toolchain>,
}

pub fn for_hip(context: &ToolchainContext, triple: Triple, host: Rc<dyn Toolchain>) -> Rc<dyn Toolchain> {
    let defaults = Defaults { assembler_forced: true, math_errno: false, profiling: false, ..Defaults::plain(&triple) };
    Rc::new(HipSpirV { base: gnu::base(context.driver, context.args, triple, defaults), host })
}

fn join_runtime_path(args: &Args, below: &str) -> Option<String> {
    args.value(O::hip_path_EQ).filter(|directory| !directory.is_empty()).map(|directory| path::join([directory, below]))
}

fn add_libraries(job: &JobContext, job_args: &mut ArgList) {
    let listed = job.config.host.variable("HIP_DEVICE_LIB_PATH").unwrap_or_default();
    let named = job.args.values(O::rocm_device_lib_path_EQ).into_iter().map(str::to_owned);
    let directories: Vec<String> = (named.chain(join_runtime_path(job.args, "lib/hip-device-lib")))
        .chain(listed.split_terminator(':').map(str::to_owned))
        .collect();
    let find =
        |name: &str| directories.iter().find_map(|directory| job.config.filter_existing(path::join([directory, name])));
    // Once it has found one library, clang misses no other.
    let mut found_one = false;
    for arg in job.args.all(O::hip_device_lib_EQ) {
        let file = find(arg.value());
        found_one |= file.is_some();
        file.into_iter().for_each(|file| job_args.pair("-mlink-builtin-bitcode", file, arg));
        if !found_one {
            job.diagnostics.report_no_such_file(arg.value());
        }
    }
    let target = triple::normalize(job.triple.as_str());
    match (!job.args.has(O::hip_device_lib_EQ)).then(|| find(&format!("hipspv-{target}.bc"))) {
        Some(Some(file)) => job_args.pair("-mlink-builtin-bitcode", file.clone(), job.driver.record_probe(&file)),
        Some(None) => job.diagnostics.error(format!(
            "cannot find HIP device library for '{target}' target; provide its path via '--hip-path' or \
             '--hip-device-lib-path', or pass '-nogpulib' to build without HIP device library"
        )),
        None => {}
    }
}

/// The passes that lower HIP's own features, such as `printf`, to what SPIR-V has.
fn get_lowering_plugin(job: &JobContext) -> Option<String> {
    if let Some(file) = job.args.value(O::hipspv_pass_plugin_EQ).filter(|file| !file.is_empty()) {
        if job.config.host.exists(file) {
            return Some(file.to_owned());
        }
        job.diagnostics.report_no_such_file(file);
    }
    let locations = ["lib/libLLVMHipSpvPasses.so", "lib/llvm/libLLVMHipSpvPasses.so"];
    locations.into_iter().find_map(|below| job.config.filter_existing(join_runtime_path(job.args, below)?))
}

fn link(job: &JobContext) -> Vec<Command> {
    let (mut linker, mut bitcode) = (Link::new(job), translator::allocate_intermediate(job, "link"));
    linker.job_args.pair("-o", bitcode.clone(), job.output.origin);
    job.inputs.iter().for_each(|input| input.render(&mut linker.job_args));
    let mut commands = archives::unbundle(&mut linker, job.triple.arch_name(), "generic");
    commands.extend(linker.finish_with(job.context.find_program("llvm-link")));
    if let Some(plugin) = get_lowering_plugin(job) {
        let (mut passes, lowered) = (Link::new(job), translator::allocate_intermediate(job, "lower"));
        passes.add_arg(DefaultRule::TemporaryFile, std::mem::replace(&mut bitcode, lowered));
        passes.job_args.pair("-load-pass-plugin", plugin.clone(), job.driver.record_probe(&plugin));
        passes.add_args(DefaultRule::DeviceLink, "-passes=hip-post-link-passes");
        passes.job_args.pair("-o", bitcode.clone(), job.output.origin);
        commands.extend(passes.finish_with(job.context.find_program("opt")));
    }
    commands.extend(translator::translate(job, "--spirv-max-version=1.1 --spirv-ext=+all", bitcode));
    commands
}

impl Toolchain for HipSpirV {
    fn base(&self) -> &Base {
        &self.base
    }

    fn device_host(&self) -> Option<&dyn Toolchain> {
        Some(&*self.host)
    }

    fn link(&self, job: &JobContext) -> Vec<Command> {
        match job.output.kind {
            FileType::Image | FileType::LlvmBitcode => link(job),
            _ => amdgpu::link_for_hip(job),
        }
    }

    fn get_tool_name(&self, step: Step) -> Option<&'static str> {
        (step == Step::Link).then_some("HIPSPV::Linker")
    }

    fn add_target_args(&self, job: &JobContext, job_args: &mut ArgList) {
        self.host.add_target_args(&job.as_seen_by(&*self.host), job_args);
        job_args.extend(["-fcuda-is-device", "-fcuda-allow-variadic-functions"], DefaultRule::GpuCompilation);
        let scalar = ["-mllvm", "-vectorize-loops=false", "-mllvm", "-vectorize-slp=false"];
        job_args.extend(scalar, DefaultRule::SpirvDevice);
        amdgpu::hide_symbols(job.args, job_args);
        if should_link_offload_libraries(job.args) {
            add_libraries(job, job_args);
        }
    }

    fn add_hip_includes(&self, context: &ToolchainContext, job_args: &mut ArgList) {
        match should_include_offload_headers(context.args).then(|| join_runtime_path(context.args, "include")) {
            Some(Some(directory)) => {
                job_args.pair("-isystem", directory, context.get_origin(O::hip_path_EQ, DefaultRule::HipRuntime))
            }
            Some(None) => context
                .diagnostics
                .error("'--hip-path' must be specified when offloading to SPIR-V unless '-nogpuinc' is given"),
            None => {}
        }
    }

    /// The translator cannot yet take debug information.
    fn get_debug_level(&self, _: &ToolchainContext, _: Level) -> Level {
        Level::None
    }

    fn get_sanitizers(&self) -> Sanitizers {
        self.host.get_sanitizers()
    }
}
