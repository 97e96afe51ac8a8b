//! ARM's features that steer code generation and say nothing of the hardware.

use options::Opt as O;
use triple::{ArmVersion, SubArch, Version};

use super::{protection, shared};
use crate::features::{Features, PLATFORM};
use crate::{Target, Tool};

pub fn add_thread_pointer_features(target: Target, tool: Tool, features: &mut Features) {
    let Target { triple, args, diagnostics, .. } = target;
    let Some(arg) = args.last(O::mtp_mode_EQ).filter(|arg| arg.value() != "auto") else {
        let is_default = target.has_hardware_thread_pointer() && target.get_arm_version() >= 7;
        return features.push_if("+read-tp-tpidruro", is_default.then_some(PLATFORM));
    };
    let feature = match arg.value() {
        "cp15" | "tpidruro" => "+read-tp-tpidruro",
        "tpidrurw" => "+read-tp-tpidrurw",
        "tpidrprw" => "+read-tp-tpidrprw",
        "soft" => return,
        "" => return diagnostics.error(format!("missing argument to '{arg}'")),
        _ => return shared::invalid_thread_pointer(target, arg),
    };
    if tool == Tool::Assembler || target.has_hardware_thread_pointer() {
        features.push(feature, arg);
    } else {
        diagnostics
            .error(format!("hardware TLS register is not supported for the {} sub-architecture", triple.arch_name()));
    }
}

pub fn add_features(target: Target, generates_code: bool, features: &mut Features) {
    let Target { triple, args, diagnostics, .. } = target;
    let kernel = args.last([O::mkernel, O::fapple_kext]);
    features.push_if("+aapcs-frame-chain", args.last(O::mframe_chain).filter(|arg| arg.value().starts_with("aapcs")));
    features.push_if("+8msecext", args.last(O::mcmse));
    if let Some(arg) = args.last([O::mfix_cmse_cve_2021_35465, O::mno_fix_cmse_cve_2021_35465]) {
        if !args.has(O::mcmse) {
            diagnostics.error(format!("option '{}' cannot be specified without '-mcmse'", arg.opt().name()));
        }
        features.flag(arg);
    }
    features.toggles(
        args,
        &[(O::mfix_cortex_a57_aes_1742098, O::mno_fix_cortex_a57_aes_1742098, "fix-cortex-a57-aes-1742098")],
    );
    let has_branch_islands =
        || (triple.is_ios() && triple.os_version() >= Version::major(6)) || triple.is_watchos() || triple.is_xros();
    let long_calls = args.last([O::mlong_calls, O::mno_long_calls]).or(kernel.filter(|_| !has_branch_islands()));
    features.push_if("+long-calls", long_calls.filter(|arg| !arg.is(O::mno_long_calls)));
    if generates_code {
        add_execute_only_features(target, features);
    }
    add_alignment_features(target, features);
    features.reserve(args, &[O::ffixed_r9]);
    features.push_if("+no-movt", kernel.or_else(|| args.last(O::mno_movt)));
    features.push_if("+no-neg-immediates", args.last(O::mno_neg_immediates));
    protection::add_straight_line_speculation_features(target, features);
    features.push_if("+no-bti-at-return-twice", args.last(O::mno_bti_at_return_twice));
}

fn add_execute_only_features(target: Target, features: &mut Features) {
    let Target { triple, args, diagnostics, .. } = target;
    let Some(arg) = args.enabled(O::mexecute_only, O::mno_execute_only) else { return };
    if triple.sub_arch() == SubArch::Arm(ArmVersion::V6m) {
        if let Some(independent) = args.last([O::fropi, O::frwpi, O::fpic, O::fpie, O::fPIC, O::fPIE]) {
            diagnostics.error(format!(
                "option '{arg}' cannot be specified with '{independent}' for the {} sub-architecture",
                triple.arch_name()
            ));
        }
    } else if target.get_arm_version() < 7 && triple.sub_arch() != SubArch::Arm(ArmVersion::V6t2) {
        diagnostics.error(format!("execute only is not supported for the {} sub-architecture", triple.arch_name()));
    } else if let Some(other) = args.last(O::mno_movt) {
        diagnostics.error(format!("option '{arg}' cannot be specified with '{other}'"));
    }
    features.push("+execute-only", arg);
}

fn add_alignment_features(target: Target, features: &mut Features) {
    let Target { triple, args, .. } = target;
    let baseline = match triple.sub_arch() {
        SubArch::Arm(ArmVersion::V6m) => Some("v6m"),
        SubArch::Arm(ArmVersion::V8mBaseline) => Some("v8m.base"),
        _ => None,
    };
    match (args.last(shared::ALIGNMENT), baseline) {
        (Some(arg), _) if shared::is_strict(arg) || target.get_kernel().is_some() => {
            features.push("+strict-align", arg)
        }
        (Some(_), Some(name)) => {
            target.diagnostics.error(format!("the {name} sub-architecture does not support unaligned accesses"))
        }
        (Some(_), None) => {}
        (None, _) => {
            let is_strict = if triple.is_darwin() || triple.is_netbsd() {
                target.get_arm_version() < 6 || baseline == Some("v6m")
            } else {
                triple.is_apple_macho() || target.get_arm_version() < 7 || baseline.is_some()
            };
            features.push_if("+strict-align", is_strict.then_some(PLATFORM));
        }
    }
}
