//! The steps from LLVM's bitcode to SPIR-V that HIP's two SPIR-V toolchains share.

use plan::{DefaultRule, WithOrigin};

use crate::toolchain::{Command, JobContext};
use crate::tools::link::Link;
use crate::types::path;

/// A bitcode file between two of the steps, named after the job's output.
pub fn allocate_intermediate(job: &JobContext, label: &str) -> String {
    job.driver.allocate_intermediate_file(&format!("{}-{label}", path::stem(job.output.path())), "bc")
}

/// One of Khronos's programs, preferably the build for this release of LLVM.
pub fn find_versioned(job: &JobContext, name: &str) -> WithOrigin<String> {
    let release = job.config.profile.version.split('.').next().unwrap_or_default();
    let versioned = job.context.find_program(&format!("{name}-{release}"));
    if job.config.host.is_executable(&versioned.value) { versioned } else { job.context.find_program(name) }
}

/// Runs `llvm-spirv` with `options`, to make the job's output.
pub fn translate(job: &JobContext, options: &'static str, bitcode: String) -> Vec<Command> {
    let mut translator = Link::new(job);
    translator.add_args(DefaultRule::SpirvDevice, options);
    translator.add_arg(DefaultRule::TemporaryFile, bitcode);
    translator.add_output_args();
    translator.finish_with(find_versioned(job, "llvm-spirv"))
}
