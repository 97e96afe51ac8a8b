//! C-SKY.

use options::{Arg, Opt as O};
use plan::WithOrigin;

use crate::features::{Features, PLATFORM, get_origin};
use crate::generated::others::CSKY_CPUS;
use crate::{FloatAbi, Target};

const UNITS: &[(&str, &[&str])] = &[
    ("auto", &["+fpuv2_sf", "+fpuv2_df", "+fdivdu"]),
    ("fpv2", &["+fpuv2_sf", "+fpuv2_df"]),
    ("fpv2_divd", &["+fpuv2_sf", "+fpuv2_df", "+fdivdu"]),
    ("fpv2_sf", &["+fpuv2_sf"]),
    ("fpv3", &["+fpuv3_hf", "+fpuv3_hi", "+fpuv3_sf", "+fpuv3_df"]),
    ("fpv3_hf", &["+fpuv3_hf", "+fpuv3_hi"]),
    ("fpv3_hsf", &["+fpuv3_hf", "+fpuv3_hi", "+fpuv3_sf"]),
    ("fpv3_sdf", &["+fpuv3_sf", "+fpuv3_df"]),
];

pub fn get_cpu(target: Target) -> WithOrigin<String> {
    target.find_named(O::mcpu_EQ).unwrap_or_else(|| target.get_cpu_or(O::march_EQ, "ck810"))
}

pub fn get_float_abi(target: Target) -> WithOrigin<FloatAbi> {
    target.get_explicit_float_abi(true, FloatAbi::Soft).unwrap_or(WithOrigin::new(FloatAbi::Soft, PLATFORM))
}

pub fn add_features(target: Target, features: &mut Features) {
    let Target { args, diagnostics, .. } = target;
    let invalid = |arg: &Arg| diagnostics.error(format!("invalid arch name '{arg}'"));
    let architecture = args.last(O::march_EQ);
    if let Some(arg) = architecture.filter(|arg| !CSKY_CPUS.iter().any(|cpu| cpu.1 == arg.value())) {
        return invalid(arg);
    }
    let as_written = args.last(O::mcpu_EQ);
    let name = as_written.or(architecture).map_or("ck810", Arg::value);
    let Some((_, family, extensions)) = CSKY_CPUS.iter().find(|cpu| cpu.0 == name) else {
        return as_written.into_iter().for_each(|arg| diagnostics.report_clang_unsupported(arg));
    };
    if let (Some(arg), Some(architecture)) = (as_written, architecture)
        && architecture.value() != *family
    {
        return diagnostics.report_clang_unsupported(arg);
    }
    let abi = get_float_abi(target);
    features.push_if("+hard-float-abi", (abi.value == FloatAbi::Hard).then_some(abi.origin));
    features.push_if("+hard-float", (abi.value != FloatAbi::Soft).then_some(abi.origin));
    features.extend(extensions.iter().copied(), get_origin(as_written.or(architecture)));
    let Some(arg) = args.last(O::mfpu_EQ) else { return };
    match UNITS.iter().find(|(name, _)| *name == arg.value()) {
        Some((_, unit)) => {
            features.arguments.retain(|argument| !UNITS.iter().any(|(_, unit)| unit.contains(&&*argument.text)));
            features.extend(unit.iter().copied(), arg);
        }
        None => diagnostics.report_clang_unsupported(arg),
    }
}

impl Target<'_> {
    /// The architecture that `-march=` or `-mcpu=` names, if it is a valid one.
    pub fn get_csky_architecture(self) -> Option<&'static str> {
        let found = match self.args.value(O::march_EQ) {
            Some(name) => CSKY_CPUS.iter().find(|cpu| cpu.1 == name),
            None => CSKY_CPUS.iter().find(|cpu| cpu.0 == self.args.value(O::mcpu_EQ).unwrap_or("ck810")),
        };
        found.map(|cpu| cpu.1)
    }
}
