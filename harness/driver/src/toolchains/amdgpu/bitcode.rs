//! ROCm's device libraries, and which of them a compile links.

use std::collections::HashMap;

use options::Opt as O;
use plan::ArgList;
use release::{Behavior, VendorPatch};
use target::amdgpu::Processor;
use triple::Triple;

use crate::toolchain::{DriverContext, ToolchainContext};
use crate::tools::cc1::systems::get_code_object_version;
use crate::tools::sanitizer::SanitizerArgs;
use crate::types::offload::Model;
use crate::types::{path, sanitizer_kinds};

const SWITCHES: [&str; 4] = ["unsafe_math", "finite_only", "correctly_rounded_sqrt", "wavefrontsize64"];

fn has_switch(driver: &DriverContext, switch: &str) -> bool {
    switch != "correctly_rounded_sqrt" || !driver.config.has(Behavior::UnifiedAmdGpuToolchain)
}

/// The path of each library, by its name without extensions.
#[derive(Default)]
pub struct Libraries(HashMap<String, String>);

impl Libraries {
    pub fn detect(driver: &DriverContext, triple: &Triple) -> Option<Self> {
        let named = driver.config.command_line.args.value(O::rocm_device_lib_path_EQ).map(str::to_owned);
        let mut found = Self::default();
        let complete = match named
            .or_else(|| driver.config.host.variable("HIP_DEVICE_LIB_PATH"))
            .filter(|directory| !directory.is_empty())
        {
            Some(directory) => found.scan(driver, &directory),
            None => {
                found.scan(driver, &path::join([&driver.config.resource_dir, "lib/amdgcn/bitcode"]))
                    || found.scan_beside_driver(driver)
                    || driver
                        .detect_rocm(triple)
                        .get_candidates_for(driver.config, driver.diagnostics, triple)
                        .iter()
                        .any(|(directory, _)| found.scan(driver, &path::join([directory, "amdgcn/bitcode"])))
            }
        };
        complete.then_some(found)
    }

    fn scan_beside_driver(&mut self, driver: &DriverContext) -> bool {
        if !driver.config.has_patch(VendorPatch::RocmBesideDriver) {
            return false;
        }
        let real_path = driver.config.host.real_path(&driver.config.installation.executable).unwrap_or_default();
        let parents = [&driver.config.installation.directory, path::parent(&real_path)];
        parents.into_iter().any(|parent| self.scan(driver, &path::join([parent, "lib/amdgcn/bitcode"])))
    }

    /// Returns whether the set is now complete.
    fn scan(&mut self, driver: &DriverContext, directory: &str) -> bool {
        let names = driver.config.host.list(directory);
        for (stem, name) in names.iter().filter_map(|name| Some((name.strip_suffix(".bc")?, name))) {
            self.0.insert(stem.trim_end_matches(".amdgcn").to_owned(), path::join([directory, name]));
        }
        let switched = SWITCHES
            .iter()
            .filter(|switch| has_switch(driver, switch))
            .flat_map(|switch| ["on", "off"].map(|state| format!("oclc_{switch}_{state}")));
        let mut needed = ["ocml", "ockl", "opencl"].map(String::from).into_iter().chain(switched);
        !names.is_empty()
            && needed.all(|name| self.0.contains_key(&name))
            && self.0.keys().any(|name| name.starts_with("oclc_isa_version_"))
    }
}

pub fn report_missing(context: &ToolchainContext, what: &str) {
    context.diagnostics.error(format!(
        "cannot find ROCm device library{what}; provide its path via '--rocm-path' or '--rocm-device-lib-path', or pass '-nogpulib' to \
         build without ROCm device library"
    ));
}

/// `--libclc-lib=` names a library in the resource directory or, after a colon, a file.
pub fn link_libclc(context: &ToolchainContext, job_args: &mut ArgList) {
    if context.config.has(Behavior::UnifiedAmdGpuToolchain) {
        let is_implied = context.triple.environment() == triple::Environment::Llvm
            && !context.args.has([O::no_offloadlib, O::nodefaultlibs, O::nostdlib]);
        if is_implied || context.args.peek_has(O::libclc_lib_EQ) {
            context.refuse("the per-target layout of libclc");
        }
        return;
    }
    let Some(arg) = context.args.last(O::libclc_lib_EQ) else { return };
    let (file, name) = (arg.value().strip_prefix(':'), format!("{}.bc", arg.value()));
    let name = file.unwrap_or(&name);
    let installed = || context.config.filter_existing(path::join([&context.config.resource_dir, "lib/libclc", name]));
    match file.and_then(|file| context.config.filter_existing(file.to_owned())).or_else(installed) {
        Some(found) => job_args.pair("-mlink-builtin-bitcode", found, arg),
        None => context.diagnostics.error(format!("no libclc library '{name}' found in the clang resource directory")),
    }
}

/// `--hip-device-lib=` replaces the whole choice. Returns whether it is given.
pub fn link_named(context: &ToolchainContext, job_args: &mut ArgList) -> bool {
    let listed = context.config.host.variable("HIP_DEVICE_LIB_PATH").unwrap_or_default();
    let directories: Vec<&str> =
        context.args.values(O::rocm_device_lib_path_EQ).into_iter().chain(listed.split_terminator(':')).collect();
    for arg in context.args.all(O::hip_device_lib_EQ) {
        match directories
            .iter()
            .find_map(|directory| context.config.filter_existing(path::join([directory, arg.value()])))
        {
            Some(file) => job_args.pair("-mlink-builtin-bitcode", file, arg),
            None => context.diagnostics.report_no_such_file(arg.value()),
        }
    }
    context.args.has(O::hip_device_lib_EQ)
}

/// `model` is `None` for OpenCL. The error ends the sentence that says what is missing.
pub fn link(
    context: &ToolchainContext,
    libraries: Option<&Libraries>,
    model: Option<Model>,
    job_args: &mut ArgList,
) -> Result<(), String> {
    let Libraries(files) = libraries.ok_or("")?;
    let (args, processor) = (
        context.args,
        context
            .args
            .value(if model == Some(Model::OpenMp) && !context.config.has(Behavior::UnifiedAmdGpuToolchain) {
                O::march_EQ
            } else {
                O::mcpu_EQ
            })
            .and_then(|id| Processor::of(context.config.release(), context.triple.arch(), id)),
    );
    let gpu = processor.map_or("", |processor| processor.canonical);
    let isa = format!("oclc_isa_version_{}", gpu.trim_start_matches("gfx"));
    if !files.contains_key(&isa) {
        return Err(format!(" for {gpu}"));
    }
    let version = get_code_object_version(args).max(4);
    let abi = format!("oclc_abi_version_{version}00");
    if version >= 5 && !files.contains_key(&abi) {
        return Err(format!(
            " for ABI version {version}{}",
            if version >= 6 { ", which requires ROCm 6.3 or higher" } else { "" }
        ));
    }
    args.claim(model.map_or(&[][..], |_| &[O::fgpu_flush_denormals_to_zero, O::fno_gpu_flush_denormals_to_zero]));
    let on = |opencl, yes, no, default| args.has(opencl) || args.flag(yes, no, default).value;
    let fast = on(O::cl_fast_relaxed_math, O::ffast_math, O::fno_fast_math, false);
    let states = [
        on(O::cl_unsafe_math_optimizations, O::funsafe_math_optimizations, O::fno_unsafe_math_optimizations, false)
            || fast,
        on(O::cl_finite_math_only, O::ffinite_math_only, O::fno_finite_math_only, false) || fast,
        on(
            O::cl_fp32_correctly_rounded_divide_sqrt,
            O::fhip_fp32_correctly_rounded_divide_sqrt,
            O::fno_hip_fp32_correctly_rounded_divide_sqrt,
            model.is_some(),
        ),
        !processor.is_some_and(|processor| processor.has_wave32())
            || args.enabled(O::mwavefrontsize64, O::mno_wavefrontsize64).is_some(),
    ];
    let lacks_xnack = || {
        let address_arg = args.peek_all(O::fsanitize_EQ).rfind(|arg| arg.has_value("address"));
        context.config.has(Behavior::UnifiedAmdGpuToolchain)
            && address_arg.is_some_and(|arg| crate::tools::sanitizer::report_missing_xnack(context, arg))
    };
    let sanitized = args.flag(O::fgpu_sanitize, O::fno_gpu_sanitize, true).value
        && SanitizerArgs::parse(context).has(sanitizer_kinds::ADDRESS)
        && !lacks_xnack();
    let mut add = |requested: bool, internal: bool, name: &str| {
        if let Some(file) = files.get(name).filter(|_| requested) {
            job_args.pair(
                if internal { "-mlink-builtin-bitcode" } else { "-mlink-bitcode-file" },
                file.clone(),
                context.driver.record_probe(file),
            );
        }
    };
    let openmp = model == Some(Model::OpenMp);
    add(model.is_none(), true, "opencl");
    add(sanitized, false, "asanrtl");
    add(true, true, "ocml");
    add(!openmp || sanitized, !openmp || context.config.has(Behavior::UnifiedAmdGpuToolchain), "ockl");
    SWITCHES
        .iter()
        .zip(states)
        .filter(|(switch, _)| has_switch(context.driver, switch))
        .for_each(|(switch, on)| add(true, true, &format!("oclc_{switch}_{}", if on { "on" } else { "off" })));
    add(true, true, &isa);
    add(true, true, &abi);
    Ok(())
}
