//! IBM Z.

use options::Opt as O;
use plan::{ArgList, WithOrigin};

use crate::features::{Features, get_origin};
use crate::float::{add_float_abi, get_soft_float_origin};
use crate::{FloatAbi, Target};

pub fn get_cpu(target: Target) -> WithOrigin<String> {
    target.get_cpu_or(O::march_EQ, if target.triple.is_zos() { "zEC12" } else { "z10" })
}

/// `-mzos-target=` takes `current`, a name such as `zOSV2R5`, or a number such as `0x42050000`.
pub fn set_zos_level(triple: &mut triple::Triple, level: &str, diagnostics: &options::Diagnostics) {
    let lower = level.to_ascii_lowercase();
    let named = || {
        let (version, release) = lower.strip_prefix("zosv")?.split_once('r')?;
        Some([
            options::number::decimal(version).filter(|_| version.len() == 1)?,
            options::number::decimal(release).filter(|_| release.len() == 1)?,
            0,
        ])
    };
    let numbered = || {
        let number = u32::from_str_radix(lower.strip_prefix("0x4").filter(|digits| digits.len() == 7)?, 16).ok()?;
        Some([number >> 24, number >> 16 & 0xff, number & 0xffff])
    };
    match named().or_else(numbered) {
        _ if lower == "current" => {}
        Some(parts @ [version, release, patch]) if parts >= [2, 4, 0] => {
            triple.set_os_name(&format!("zos{version}.{release}.{patch}"))
        }
        Some(_) => diagnostics.error_once(format!("z/OS target level \"{level}\" is discontinued")),
        None => diagnostics.error_once(format!("z/OS target level \"{level}\" is invalid")),
    }
}

pub fn get_float_abi(target: Target) -> WithOrigin<FloatAbi> {
    if let Some(arg) = target.args.last(O::mfloat_abi_EQ) {
        target.diagnostics.error(format!("unsupported option '{arg}'"));
    }
    let arg = target.args.enabled(O::msoft_float, O::mhard_float);
    WithOrigin::new(if arg.is_some() { FloatAbi::Soft } else { FloatAbi::Hard }, get_origin(arg))
}

pub fn add_features(target: Target, features: &mut Features) {
    features.toggles(target.args, &[(O::mhtm, O::mno_htm, "transactional-execution"), (O::mvx, O::mno_vx, "vector")]);
    features.push_if("+soft-float", get_soft_float_origin(get_float_abi(target)));
    features.toggles(target.args, &[(O::munaligned_symbols, O::mno_unaligned_symbols, "unaligned-symbols")]);
}

pub fn add_compiler_args(target: Target, job_args: &mut ArgList) {
    target.add_tuning(job_args);
    let backchain = target.args.enabled(O::mbackchain, O::mno_backchain);
    let packed = target.args.enabled(O::mpacked_stack, O::mno_packed_stack);
    let abi = get_float_abi(target);
    if backchain.is_some() && packed.is_some() && abi.value == FloatAbi::Hard {
        target.diagnostics.error("unsupported option '-mpacked-stack -mbackchain -mhard-float'");
    }
    job_args.push_if("-mbackchain", backchain);
    job_args.push_if("-mpacked-stack", packed);
    if abi.value == FloatAbi::Soft {
        add_float_abi(abi, job_args);
    }
}
