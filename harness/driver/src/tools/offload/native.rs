//! Asks LLVM's `offload-arch`, or a program in its place, which GPUs this machine has.

use std::time::Duration;

use options::{Opt as O, Warning, number};

use crate::toolchain::ToolchainContext;
use crate::types::offload::Model;
use crate::types::path;

const TIMEOUT: &str = "CLANG_TOOLCHAIN_PROGRAM_TIMEOUT";

fn get_query(context: &ToolchainContext, program: &str, arguments: &[&str], kind: &str) -> Result<Vec<String>, String> {
    let seconds = context.config.host.variable(TIMEOUT).map_or(Ok(60), |text| {
        number::decimal::<i32>(&text).ok_or_else(|| format!("{TIMEOUT} expected an integer, got '{text}'"))
    })?;
    let deadline =
        Duration::from_secs(u64::try_from(seconds).ok().filter(|&seconds| seconds > 0).unwrap_or(u32::MAX.into()));
    let Some(result) = context.config.host.query(program, arguments, deadline) else {
        context.diagnostics.refuse(format!("the GPUs of a machine on which '{program}' gives no answer"));
        return Ok(Vec::new());
    };
    let names: Vec<String> = result
        .ok_or_else(|| format!("{program}: "))?
        .split_terminator('\n')
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect();
    if names.is_empty() { Err(format!("No {kind}GPU detected in the system")) } else { Ok(names) }
}

fn report(context: &ToolchainContext, whose: &str, error: &str, option: &str) {
    context.diagnostics.error(format!(
        "cannot determine {whose} architecture: {error}; consider passing it via '{option}'; environment variable {TIMEOUT} \
         specifies the tool timeout (integer secs, <=0 is infinite)"
    ));
}

/// What `--offload-arch=native` stands for, before the vendor is known.
pub fn for_model(context: &ToolchainContext, model: Model) -> Vec<String> {
    let name = context.args.value(O::offload_arch_tool_EQ).unwrap_or("offload-arch");
    let beside_driver = Some(path::join([&context.config.installation.directory, name]))
        .filter(|file| context.config.host.is_executable(file));
    let Some(program) = name.contains('/').then(|| name.to_owned()).or(beside_driver) else {
        context.diagnostics.error("unable to execute command: offload-arch");
        return Vec::new();
    };
    let arguments: &[&str] = match model {
        Model::Hip => &["--only=amdgpu"],
        Model::Cuda => &["--only=nvptx"],
        _ => &[],
    };
    get_query(context, &program, arguments, "")
        .map_err(|error| report(context, model.name(), &error, "--offload-arch"))
        .unwrap_or_default()
}

/// The GPUs that the toolchain compiles for. `option` is the one that would have named them.
pub fn for_toolchain(context: &ToolchainContext, option: &str) -> Vec<String> {
    let (tool, vendor) = if context.triple.is_nvptx() { ("nvptx-arch", "NVIDIA ") } else { ("amdgpu-arch", "AMD ") };
    let program =
        context.args.value(O::offload_arch_tool_EQ).map_or_else(|| context.find_program(tool).value, str::to_owned);
    get_query(context, &program, &[], vendor)
        .map_err(|error| report(context, context.triple.arch().name(), &error, option))
        .unwrap_or_default()
}

/// The one GPU of a compile that is for the GPU alone.
pub fn get_first_gpu(context: &ToolchainContext, option: &str) -> Option<String> {
    let names = for_toolchain(context, option);
    if names.iter().any(|name| *name != names[0]) {
        let (vendor, names) = (context.triple.arch().name(), names.join(", "));
        let text =
            format!("multiple {vendor} architectures are detected: {names}; only the first one is used for '{option}'");
        context.diagnostics.warn(Warning::MultiGpu, text);
    }
    names.into_iter().next()
}
