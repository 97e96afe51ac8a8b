//! The features of MIPS.

use options::{Arg, Opt as O, Warning};

use super::{Revision, defaults_to_fpxx, get_cpu_and_abi, get_float_abi, get_revision, ignored_by_cpu};
use crate::features::{Features, PLATFORM, get_origin};
use crate::float::get_soft_float_origin;
use crate::{FloatAbi, Target};

pub fn add_features(target: Target, features: &mut Features) {
    let args = target.args;
    let (cpu, abi) = get_cpu_and_abi(target);
    let (cpu, abi) = (cpu.value.as_str(), abi.value.as_str());
    features.push_if("+msa", matches!(cpu, "i6400" | "i6500").then_some(PLATFORM));
    add_calls_features(target, abi, features);
    features.toggles(args, &[(O::mxgot, O::mno_xgot, "xgot")]);
    let float_abi = get_float_abi(target);
    features.push_if("+soft-float", get_soft_float_origin(float_abi));
    let nan_2008 = args.last(O::mnan_EQ).filter(|arg| get_encoding(target, arg, cpu, features) == Some(true));
    match args.last(O::mabs_EQ) {
        Some(arg) => drop(get_encoding(target, arg, cpu, features)),
        None => features.push_if("+abs2008", nan_2008),
    }
    features.toggles(
        args,
        &[
            (O::msingle_float, O::mdouble_float, "single-float"),
            (O::mips16, O::mno_mips16, "mips16"),
            (O::mmicromips, O::mno_micromips, "micromips"),
            (O::mdsp, O::mno_dsp, "dsp"),
            (O::mdspr2, O::mno_dspr2, "dspr2"),
            (O::mmsa, O::mno_msa, "msa"),
        ],
    );

    if let Some(arg) = args.last([O::mstrict_align, O::mno_strict_align, O::mno_unaligned_access, O::munaligned_access])
    {
        features.set("strict-align", arg.is([O::mstrict_align, O::mno_unaligned_access]), arg);
    }
    add_register_width_features(target, cpu, abi, float_abi.value, features);
    features.toggles(
        args,
        &[
            (O::mno_odd_spreg, O::modd_spreg, "nooddspreg"),
            (O::mno_madd4, O::mmadd4, "nomadd4"),
            (O::mmt, O::mno_mt, "mt"),
            (O::mcrc, O::mno_crc, "crc"),
            (O::mvirt, O::mno_virt, "virt"),
            (O::mginv, O::mno_ginv, "ginv"),
        ],
    );
    if let Some(arg) = args.last(O::mindirect_jump_EQ) {
        add_indirect_jumps_features(target, arg, cpu, features);
    }
}

fn add_calls_features(target: Target, abi: &str, features: &mut Features) {
    let Target { args, diagnostics, .. } = target;
    let independent = [O::fPIC, O::fpic, O::fPIE, O::fpie];
    let position = args.last([O::fPIC, O::fpic, O::fPIE, O::fpie, O::fno_PIC, O::fno_pic, O::fno_PIE, O::fno_pie]);
    let as_written = args.last([O::mabicalls, O::mno_abicalls]);
    let uses_calls = as_written.is_none_or(|arg| arg.is(O::mabicalls));
    match position {
        Some(arg) if arg.is(independent) && !uses_calls => {
            diagnostics.error("position-independent code requires '-mabicalls'")
        }
        Some(arg) if !arg.is(independent) && uses_calls && abi == "n64" => {
            let implicit = if as_written.is_some() { "" } else { "implicit usage of" };
            let text =
                format!("ignoring '{arg}' option as it cannot be used with {implicit} -mabicalls and the N64 ABI");
            diagnostics.warn(Warning::OptionIgnored, text);
        }
        _ => {}
    }
    features.push(if uses_calls { "-noabicalls" } else { "+noabicalls" }, get_origin(as_written));
    match args.last([O::mlong_calls, O::mno_long_calls]) {
        Some(arg) if arg.is(O::mlong_calls) && uses_calls => {
            let implicit = if as_written.is_some() { "" } else { "the implicit usage of " };
            let text =
                format!("ignoring '-mlong-calls' option as it is not currently supported with {implicit}-mabicalls");
            diagnostics.warn(Warning::OptionIgnored, text);
        }
        Some(arg) => features.flag(arg),
        None => {}
    }
}

/// Applies `-mnan=` or `-mabs=`, and returns whether the 2008 standard was granted as asked.
fn get_encoding(target: Target, arg: &Arg, cpu: &str, features: &mut Features) -> Option<bool> {
    let (feature, warning) =
        if arg.is(O::mnan_EQ) { ("nan2008", Warning::UnsupportedNan) } else { ("abs2008", Warning::UnsupportedAbs) };
    let (requests_2008, is_supported) = match arg.value() {
        "2008" => (true, !matches!(get_revision(cpu), Some(Revision::First | Revision::Early))),
        "legacy" => (false, get_revision(cpu).is_some_and(|revision| revision < Revision::Sixth)),
        other => {
            target.diagnostics.report_unsupported_argument(arg, other);
            return None;
        }
    };
    features.set(feature, requests_2008 == is_supported, arg);
    if !is_supported {
        ignored_by_cpu(target, warning, &arg.to_string(), cpu);
    }
    Some(requests_2008 && is_supported)
}

fn add_register_width_features(target: Target, cpu: &str, abi: &str, float_abi: FloatAbi, features: &mut Features) {
    match target.args.last([O::mfp32, O::mfpxx, O::mfp64]) {
        Some(arg) if arg.is(O::mfpxx) => features.extend(["+fpxx", "+nooddspreg"], arg),
        Some(arg) => features.set("fp64", arg.is(O::mfp64), arg),
        None if defaults_to_fpxx(target, cpu, abi, float_abi) => features.extend(["+fpxx", "+nooddspreg"], PLATFORM),
        None => features.push_if("+fp64", target.args.last(O::mmsa)),
    }
}

fn add_indirect_jumps_features(target: Target, arg: &Arg, cpu: &str, features: &mut Features) {
    let Target { args, diagnostics, .. } = target;
    if arg.value() != "hazard" {
        return diagnostics.error(format!("unknown '-mindirect-jump=' option '{}'", arg.value()));
    }
    let incompatible_isa = match (args.enabled(O::mmicromips, O::mno_micromips), args.enabled(O::mips16, O::mno_mips16))
    {
        (Some(_), _) => "micromips",
        (_, Some(_)) => "mips16",
        _ if get_revision(cpu) >= Some(Revision::Middle) || matches!(cpu, "octeon" | "p5600" | "i6400" | "i6500") => {
            return features.push("+use-indirect-jump-hazard", arg);
        }
        _ => cpu,
    };
    diagnostics.error(format!("'-mindirect-jump=hazard' is unsupported with the '{incompatible_isa}' architecture"));
}
