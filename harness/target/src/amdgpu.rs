//! AMD's GPUs and their target IDs, such as `gfx908:sramecc+:xnack-`.

use std::fmt;

use options::{Arg, Opt as O, Warning};
use plan::WithOrigin;
use triple::Arch;

use crate::Target;
use crate::features::Features;
use crate::generated::AMD_GPUS;
use release::{Behavior, Release};

#[derive(Debug, PartialEq, Eq)]
pub struct Processor {
    pub arch: Arch,
    /// One of its names, such as `fiji`.
    pub name: &'static str,
    /// The name that reaches cc1, such as `gfx803`.
    pub canonical: &'static str,
    /// The features that a target ID may switch, sorted.
    pub switches: &'static [&'static str],
    /// Whether compute units can work in pairs, which `-mno-cumode` requests.
    pub has_wgp_mode: bool,
}

impl Processor {
    fn generation(&self) -> u32 {
        let name = self.canonical.trim_start_matches("gfx");
        name.split_once('-')
            .map_or(name.get(..name.len() - 2), |(major, _)| Some(major))
            .and_then(|major| major.parse().ok())
            .unwrap_or(0)
    }

    pub fn has_wave32(&self) -> bool {
        self.generation() >= 10
    }

    /// Whether denormal `float`s cost nothing, in fused multiply-add too.
    pub fn has_fast_denormals(&self) -> bool {
        self.generation() >= 9 || self.canonical == "gfx801"
    }

    /// The processor that a target ID starts with, whether or not the rest is valid.
    pub fn of(release: Release, arch: Arch, id: &str) -> Option<&'static Self> {
        let name = id.split(':').next()?;
        AMD_GPUS[release as usize].iter().find(|gpu| gpu.arch == arch && gpu.name == name)
    }
}

/// A valid target ID. It prints in canonical form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetId {
    pub processor: &'static Processor,
    /// The switches that it sets, sorted.
    pub features: Vec<(&'static str, bool)>,
}

impl TargetId {
    /// Whether the GPU can retry a failed memory access.
    pub fn has_xnack(&self) -> bool {
        self.features.contains(&("xnack", true)) || self.processor.canonical.starts_with("gfx125")
    }
    pub fn parse(release: Release, arch: Arch, id: &str) -> Option<Self> {
        let processor = Processor::of(release, arch, id)?;
        let mut features = Vec::new();
        for part in id.split_terminator(':').skip(1) {
            let name = part.strip_suffix(['+', '-'])?;
            features.push((*processor.switches.iter().find(|&&local| local == name)?, part.ends_with('+')));
        }
        features.sort_unstable();
        features.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(Self { processor, features })
    }
}

impl fmt::Display for TargetId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.processor.canonical)?;
        self.features.iter().try_for_each(|&(name, on)| write!(out, ":{name}{}", if on { '+' } else { '-' }))
    }
}

pub(crate) fn get_cpu(target: Target) -> Option<WithOrigin<String>> {
    let accepts_march = !target.has(Behavior::UnifiedAmdGpuToolchain);
    let arg = target.get_option(O::mcpu_EQ).or(accepts_march.then(|| target.get_option(O::march_EQ)).flatten())?;
    Some(WithOrigin::new(Processor::of(target.get_release(), target.triple.arch(), arg.value())?.canonical.into(), arg))
}

pub(crate) fn add_features(target: Target, features: &mut Features) {
    let args = target.args;
    if !target.has(Behavior::UnifiedAmdGpuToolchain)
        && let Some(arg) = args.last(O::mcpu_EQ).or_else(|| args.last(O::march_EQ))
    {
        let id = TargetId::parse(target.get_release(), target.triple.arch(), arg.value());
        id.into_iter().flat_map(|id| id.features).for_each(|(name, on)| features.set(name, on, arg));
    }
    features.push_if("+wavefrontsize64", args.enabled(O::mwavefrontsize64, O::mno_wavefrontsize64));
    features.push_if("+precise-memory", args.enabled(O::mamdgpu_precise_memory_op, O::mno_amdgpu_precise_memory_op));
    let processor =
        get_cpu(target).and_then(|name| Processor::of(target.get_release(), target.triple.arch(), &name.value));
    let is_ignored = |arg: &&Arg| arg.is(O::mno_cumode) && !processor.is_some_and(|found| found.has_wgp_mode);
    let (ignored, obeyed): (Vec<_>, Vec<_>) = args.all(O::m_amdgpu_Features_Group).partition(is_ignored);
    obeyed.into_iter().for_each(|arg| features.flag(arg));
    if let Some(arg) = ignored.first() {
        let name = processor.map_or("", |found| found.canonical);
        target.diagnostics.warn(
            Warning::OptionIgnored,
            format!("ignoring '{arg}' option as it is not currently supported for processor '{name}'"),
        );
    }
}
