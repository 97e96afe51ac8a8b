//! Which programming model a command uses, and for which toolchains and architectures.

use std::collections::BTreeSet;
use std::rc::Rc;

use options::{Arg, Args, Opt as O, Warning};
use target::amdgpu::{Processor, TargetId};
use triple::{Arch, Os, Triple};

use crate::config::cuid::CuidMode;
use crate::detect::cuda_gpu::Gpu;
use crate::pipeline::input::Input;
use crate::toolchain::{Device, DriverContext, Offloading, Toolchain, ToolchainContext, Toolchains};
use crate::toolchains::{amdgpu, cuda, darwin, spirv};
use crate::tools::cc1::openmp;
use crate::tools::offload::native;
use crate::types::offload::{Model, get_openmp_triple};

/// The name for SPIR-V that any of AMD's GPUs can finish.
const AMD_SPIRV: &str = "amdgcnspirv";

/// `--offload-arch` is rewritten in `args`, so that each architecture reaches its own toolchain only.
pub fn select_offloading(
    driver: &DriverContext,
    toolchains: &Toolchains,
    args: &mut Args,
    inputs: &[Input],
) -> Option<Offloading> {
    let host = &ToolchainContext::new(driver, &*toolchains.default, args);
    let model = get_model(host, inputs)?;
    if model == Model::Sycl {
        crate::tools::offload::sycl::check(host, &Vec::from_iter(inputs.iter().map(|input| input.kind)));
    }
    let cuid = if matches!(model, Model::OpenMp | Model::Sycl) {
        CuidMode::None
    } else {
        CuidMode::read(args, driver.diagnostics)
    };
    let mut names = match args.last(O::offload_targets_EQ) {
        None if model == Model::Sycl => {
            vec![crate::tools::offload::sycl::triple(&ToolchainContext::new(driver, &*toolchains.default, args))]
        }
        None => infer_triples(driver, &*toolchains.default, args, model),
        Some(arg) => {
            let named = args.values(O::offload_targets_EQ);
            if named.is_empty() {
                driver.diagnostics.warn(
                    Warning::UnusedCommandLineArgument,
                    format!("joined argument expects additional value: '{arg}'"),
                );
            }
            named.into_iter().map(str::to_owned).collect()
        }
    };
    names.sort();
    let context = &ToolchainContext::new(driver, &*toolchains.default, args);
    let mut chosen: Vec<(&String, Rc<dyn Toolchain>)> = Vec::new();
    for name in &names {
        if model == Model::OpenMp
            && !matches!(openmp::get_runtime(context), Some(openmp::Runtime::Llvm | openmp::Runtime::Intel))
        {
            context.diagnostics.error(
                    "'-fopenmp-targets' must be used in conjunction with a '-fopenmp' option compatible with offloading; e.g., \
                     '-fopenmp=libomp' or '-fopenmp=libiomp5'",
                );
            return None;
        }
        let triple = if model == Model::OpenMp { get_openmp_triple(name) } else { Triple::new(name) };
        let same = |other: &Rc<dyn Toolchain>| {
            triple::normalize(other.base().triple.as_str()) == triple::normalize(triple.as_str())
        };
        if triple.arch() == Arch::Unknown {
            context.diagnostics.error(format!("invalid or unsupported offload target: '{triple}'"));
        } else if let Some((earlier, _)) = chosen.iter().find(|(_, other)| same(other)) {
            let text = format!(
                "OpenMP offloading target '{name}' is similar to target '{earlier}' already specified; will be ignored"
            );
            context.diagnostics.warn(Warning::OpenmpTarget, text);
        } else {
            chosen.extend(get_device_toolchain(context, toolchains, model, triple).map(|toolchain| (name, toolchain)));
        }
    }
    let devices: Vec<_> = chosen.into_iter().map(|(_, toolchain)| toolchain).collect();
    (!devices.is_empty()).then(|| Offloading { model, host: toolchains.default.clone(), toolchains: devices, cuid })
}

/// Each architecture of each toolchain.
pub fn list_devices(offloading: &Offloading, context: &ToolchainContext, toolchains: &Toolchains) -> Vec<Device> {
    let of_toolchain = |toolchain: &Rc<dyn Toolchain>| {
        let device = Device { model: offloading.model, toolchain: toolchain.clone(), arch: None };
        let bound = toolchains.bind(toolchain, Some(""), Some(offloading.model));
        get_architectures(&bound.context(context), offloading.model)
            .into_iter()
            .map(move |arch| device.with_arch(Some(&*arch).filter(|arch| !arch.is_empty())))
    };
    offloading.toolchains.iter().flat_map(of_toolchain).collect()
}

fn get_model(context: &ToolchainContext, inputs: &[Input]) -> Option<Model> {
    // clang takes the negation of this flag for the flag.
    let by_llvm = context.args.has([O::foffload_via_llvm, O::fno_offload_via_llvm]);
    let cuda = !by_llvm && inputs.iter().any(|input| input.kind.is_cuda());
    let hip = (inputs.iter().any(|input| input.kind.is_hip())
        || context.args.has(O::hip_link)
        || context.args.has(O::hipstdpar))
        && !by_llvm;
    let openmp = by_llvm
        || (openmp::get_enabling_arg(context).is_some()
            && (context.args.has(O::offload_targets_EQ) || (context.args.has(O::offload_arch_EQ) && !cuda && !hip)));
    let mut requested = [
        (cuda, Model::Cuda),
        (hip, Model::Hip),
        (openmp, Model::OpenMp),
        (context.args.enabled(O::fsycl, O::fno_sycl).is_some(), Model::Sycl),
    ]
    .into_iter()
    .filter(|row| row.0)
    .map(|row| row.1);
    let first = requested.next();
    if first.is_none() && context.args.has(O::offload_targets_EQ) {
        context.refuse("offload targets without an offloading language");
    }
    let Some((first, second)) = first.zip(requested.next()) else { return first };
    let [first, second] = [first, second].map(|model| model.name().to_ascii_uppercase());
    context.diagnostics.error(format!("mixed {first} and {second} offloading compilation is not supported"));
    None
}

fn is_modeled_host(context: &ToolchainContext, model: Model) -> bool {
    let host = context.triple;
    let is_common = (host.is_linux() && !host.is_ohos()) || host.is_windows_msvc() || host.is_windows_gnu();
    let is_small = host.is_iamcu() || host.arch() == Arch::XCore || host.is_gpu();
    match host.os() {
        _ if is_small => false,
        _ if is_common => true,
        _ if context.args.peek_has([O::hipstdpar, O::foffload_via_llvm]) => false,
        _ if host.is_darwin() => {
            host.is_macos() && matches!(model, Model::Cuda | Model::Hip) && !darwin::may_leave_macos(context.args)
        }
        Os::Windows | Os::Ps4 | Os::Ps5 | Os::Zos => false,
        _ => true,
    }
}

fn get_device_toolchain(
    context: &ToolchainContext,
    toolchains: &Toolchains,
    model: Model,
    triple: Triple,
) -> Option<Rc<dyn Toolchain>> {
    let host = toolchains.default.clone();
    if !is_modeled_host(context, model) {
        context.refuse("offloading");
    }
    let is_spirv = matches!(triple.arch(), Arch::SpirV32 | Arch::SpirV64);
    match (triple.os(), model) {
        (Os::Cuda, Model::Cuda | Model::OpenMp) if triple.is_nvptx() => {
            Some(cuda::for_host(context, triple, host, model))
        }
        (Os::AmdHsa, Model::Hip | Model::OpenMp) if triple.is_amdgcn() => {
            Some(amdgpu::for_host(context, triple, host, model))
        }
        (Os::AmdHsa, Model::Hip) if triple.arch() == Arch::SpirV64 => {
            Some(amdgpu::for_host(context, triple, host, model))
        }
        (Os::Unknown, Model::Hip) if is_spirv && !context.triple.is_darwin() => {
            Some(spirv::for_hip(context, triple, host))
        }
        (Os::Unknown, Model::OpenMp) if is_spirv => Some(spirv::for_openmp(context, triple, host)),
        (_, Model::Sycl) if is_spirv => Some(spirv::for_sycl(context, triple, host)),
        (_, Model::OpenMp) if !triple.is_gpu() && !triple.is_spirv() => {
            Some(toolchains.for_triple(context.driver, triple))
        }
        _ => {
            context.diagnostics.refuse(format!("offloading {} to '{triple}'", model.name()));
            None
        }
    }
}

fn infer_triples(driver: &DriverContext, host: &dyn Toolchain, args: &mut Args, model: Model) -> Vec<String> {
    let nvptx = if driver.config.host_triple.is_64_bit() { "nvptx64-nvidia-cuda" } else { "nvptx-nvidia-cuda" };
    let context = &ToolchainContext::new(driver, host, args);
    let requested = replay(args, |name| {
        Some(if name == "native" { native::for_model(context, model) } else { vec![name.to_owned()] })
    })
    .unwrap_or_default();
    let mut triples = BTreeSet::new();
    for (name, origin) in &requested {
        let (nvidia, amd) = (
            Gpu::find_named(name).is_some(),
            name == AMD_SPIRV || Processor::of(driver.config.release(), Arch::AmdGcn, name).is_some(),
        );
        let error = match model {
            _ if matches!(&**name, "generic" | "graniterapids" | "bmg_g21" | "") => {
                driver.diagnostics.refuse(format!("the offload architecture '{name}'"));
                return Vec::new();
            }
            Model::Hip if !amd => format!("unsupported HIP gpu architecture: {name}"),
            Model::Cuda if !nvidia => format!("unsupported CUDA gpu architecture: {name}"),
            Model::OpenMp if !amd && !nvidia => format!(
                "failed to deduce triple for target architecture '{name}'; specify the triple using '-fopenmp-targets' and \
                 '-Xopenmp-target' instead"
            ),
            _ => {
                let triple = if nvidia {
                    nvptx
                } else if name == AMD_SPIRV {
                    "spirv64-amd-amdhsa"
                } else {
                    "amdgcn-amd-amdhsa"
                };
                let routed =
                    Arg::new(O::Xarch__, [Triple::new(triple).arch_name(), &format!("--offload-arch={name}")], *origin);
                routed.claim();
                args.push(routed);
                triples.insert(triple.to_owned());
                continue;
            }
        };
        driver.diagnostics.error(error);
        return Vec::new();
    }
    args.claim([O::offload_arch_EQ, O::no_offload_arch_EQ]);
    args.remove([O::offload_arch_EQ, O::no_offload_arch_EQ]);
    match model {
        Model::Cuda if requested.is_empty() => vec![nvptx.to_owned()],
        Model::Hip if requested.is_empty() => vec!["amdgcn-amd-amdhsa".to_owned()],
        _ => triples.into_iter().collect(),
    }
}

/// What is left of `--offload-arch` after `--no-offload-arch`, or `None` if `spell` rejects a name.
fn replay(
    args: &Args,
    spell: impl Fn(&str) -> Option<Vec<String>>,
) -> Option<std::collections::BTreeMap<String, plan::Origin>> {
    let mut names = std::collections::BTreeMap::new();
    for arg in args.peek_all([O::offload_arch_EQ, O::no_offload_arch_EQ]) {
        for name in arg.values() {
            match (arg.is(O::offload_arch_EQ), name.as_str()) {
                (true, _) => names.extend(spell(name)?.into_iter().map(|name| (name, arg.origin()))),
                (false, "all") => names.clear(),
                (false, _) => spell(name).into_iter().flatten().for_each(|name| _ = names.remove(&name)),
            }
        }
    }
    Some(names)
}

fn canonicalize_arch(context: &ToolchainContext, name: &str) -> Option<String> {
    let needs_gpu = name == "native"
        || Processor::of(context.config.release(), Arch::AmdGcn, name).is_some()
        || Gpu::find_named(name).is_some();
    if name.is_empty() || (needs_gpu && !context.triple.is_nvptx() && !context.triple.is_amdgpu()) {
        context.refuse(&format!("the offload architecture '{name}'"));
        return None;
    }
    let error = match (context.triple.arch(), TargetId::parse(context.config.release(), Arch::AmdGcn, name)) {
        (Arch::Nvptx | Arch::Nvptx64, _) if Gpu::find_named(name).is_none() => {
            format!("unsupported CUDA gpu architecture: {name}")
        }
        (Arch::AmdGcn, None) if name == AMD_SPIRV => return Some(name.to_owned()),
        (Arch::AmdGcn, Some(id)) => return Some(id.to_string()),
        (Arch::AmdGcn, None) if Processor::of(context.config.release(), Arch::AmdGcn, name).is_some() => {
            amdgpu::format_bad_target_id(name)
        }
        (Arch::AmdGcn, None) => format!("unsupported HIP gpu architecture: {name}"),
        _ => return Some(name.to_owned()),
    };
    context.diagnostics.error(error);
    None
}

fn get_architectures(context: &ToolchainContext, model: Model) -> Vec<String> {
    let spell = |name: &str| {
        let names = if name == "native" && context.triple.is_gpu() {
            native::for_toolchain(context, "--offload-arch")
        } else {
            vec![name.to_owned()]
        };
        names.iter().map(|name| canonicalize_arch(context, name)).collect()
    };
    let Some(named) = replay(context.args, spell) else {
        if context.config.command_line.args.peek_has(O::Xarch_device) {
            context.refuse("an unknown architecture after '-Xarch_device'");
        }
        return Vec::new();
    };
    let names: Vec<String> = named.into_keys().collect();
    let ids: Vec<TargetId> = names
        .iter()
        .filter_map(|name| TargetId::parse(context.config.release(), context.triple.arch(), name))
        .collect();
    let conflict = ids.iter().enumerate().find_map(|(index, id)| {
        let first = ids[..index].iter().find(|first| first.processor == id.processor)?;
        id.features.iter().any(|feature| first.features.iter().all(|other| other.0 != feature.0)).then_some((first, id))
    });
    if let Some((first, second)) = conflict {
        context.diagnostics.error(format!(
            "invalid offload arch combinations: '{first}' and '{second}' (for a specific processor, a feature should either exist in \
             all offload archs, or not exist in any offload archs)"
        ));
    }
    context.config.command_line.args.claim([O::offload_arch_EQ, O::no_offload_arch_EQ]);
    if !names.is_empty() {
        return names;
    }
    let default = match model {
        Model::Hip | Model::Cuda if context.triple.is_spirv() => "generic",
        Model::Cuda => "sm_52",
        Model::Hip => "gfx906",
        Model::Sycl => "",
        Model::OpenMp => match context.args.value(O::march_EQ) {
            None if context.triple.is_nvptx() || context.triple.is_amdgpu() => {
                return Vec::from_iter(BTreeSet::from_iter(native::for_toolchain(context, "--offload-arch")));
            }
            named => named.unwrap_or_default(),
        },
    };
    vec![default.to_owned()]
}
