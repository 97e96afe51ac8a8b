//! x86 and x86-64.

use options::number::decimal;
use options::{Arg, Opt as O, Warning};
use plan::{ArgList, DefaultRule, WithOrigin};
use triple::{Arch, Os, Version};

use crate::Target;
use crate::features::{ARCHITECTURE, Features, PLATFORM};
use release::Behavior;

/// The values of clang-cl's `/arch:`, sorted, each with its CPU and whether 64-bit targets take it.
const MSVC_LEVELS: &[(&str, &str, bool)] = &[
    ("AVX", "sandybridge", true),
    ("AVX10.1", "sapphirerapids", true),
    ("AVX10.2", "diamondrapids", true),
    ("AVX2", "haswell", true),
    ("AVX512", "skylake-avx512", true),
    ("AVX512F", "knl", true),
    ("IA32", "i386", false),
    ("SSE", "pentium3", false),
    ("SSE2", "pentium4", false),
];

pub fn get_cpu(target: Target) -> Option<WithOrigin<String>> {
    let Target { triple, args, .. } = target;
    if let Some(named) = target.find_named(O::march_EQ) {
        return Some(named);
    }
    if let Some(arg) = args.last(O::_SLASH_arch) {
        return get_msvc_cpu(target, arg);
    }
    let wide = triple.arch() == Arch::X86_64;
    let name = match triple.os() {
        _ if triple.is_darwin() && triple.arch_name() == "x86_64h" => "core-avx2",
        _ if triple.is_macos() && triple.os_version() >= Version::new(10, 12) => "penryn",
        Os::DriverKit => "nehalem",
        _ if triple.is_darwin() && wide => "core2",
        _ if triple.is_darwin() => "yonah",
        _ if triple.is_ps4() => "btver2",
        _ if triple.is_ps5() => "znver2",
        _ if wide => "x86-64",
        _ if triple.is_android() => "i686",
        Os::NetBsd => "i486",
        Os::Haiku | Os::OpenBsd => "i586",
        Os::FreeBsd if !target.has(Behavior::FreeBsdDefaultsToPentium4) => "i686",
        _ => "pentium4",
    };
    Some(WithOrigin::new(name.into(), PLATFORM))
}

fn get_msvc_cpu(target: Target, arg: &Arg) -> Option<WithOrigin<String>> {
    let bits = target.triple.arch().pointer_width();
    let levels = || MSVC_LEVELS.iter().filter(|&&(_, _, wide)| wide || bits == 32);
    let found = levels().find(|level| level.0 == arg.value());
    if found.is_none() {
        let names = levels().map(|level| level.0).collect::<Vec<_>>().join(", ");
        let text =
            format!("ignoring invalid /arch: argument '{}'; for {bits}-bit expected one of {names}", arg.value());
        target.diagnostics.warn(Warning::UnusedCommandLineArgument, text);
    }
    let is_replaced = |cpu| cpu == "diamondrapids" && target.has(Behavior::ClAvx10AddsFeatures);
    found.map(|level| WithOrigin::new(if is_replaced(level.1) { "sapphirerapids" } else { level.1 }.into(), arg))
}

pub fn add_features(target: Target, features: &mut Features) {
    let Target { triple, args, diagnostics, .. } = target;
    let convention = if triple.is_windows() || triple.is_uefi() { "ms" } else { "sysv" };
    if let Some(arg) = args.last(O::mabi_EQ).filter(|arg| arg.value() != convention) {
        diagnostics.report_unsupported_for_target(arg.spelling(), triple);
    }
    target.get_option(O::march_EQ);
    if triple.arch_name() == "x86_64h" {
        features.extend(["-rdrnd", "-aes", "-pclmul", "-rtm", "-fsgsbase"], ARCHITECTURE);
    }
    match triple.arch() {
        Arch::X86_64 if triple.is_android() => features.extend(["+sse4.2", "+popcnt", "+cx16"], PLATFORM),
        _ if triple.is_android() => features.push("+ssse3", PLATFORM),
        _ => {}
    }
    add_speculation_features(target, features);
    args.all([O::m_x86_Features_Group, O::mgeneral_regs_only])
        .for_each(|arg| add_feature_flag_features(target, arg, features));
    if let Some(arg) = args.last(O::mharden_sls_EQ) {
        match arg.value() {
            "all" => features.extend(["+harden-sls-ijmp", "+harden-sls-ret"], arg),
            "return" => features.push("+harden-sls-ret", arg),
            "indirect-jmp" => features.push("+harden-sls-ijmp", arg),
            "none" => {}
            other => diagnostics.report_unsupported_argument(arg, other),
        }
    }
    features.push_if("+prefer-no-gather", args.last(O::mno_gather));
    features.push_if("+prefer-no-scatter", args.last(O::mno_scatter));
    features.push_if("+inline-asm-use-gpr32", args.last(O::mapx_inline_asm_use_gpr32));
    let removed = [args.last([O::m3dnowa, O::mno_3dnowa, O::mno_3dnow]), args.last([O::m3dnow, O::mno_3dnow])];
    for arg in removed.into_iter().flatten().filter(|arg| arg.is([O::m3dnowa, O::m3dnow])) {
        diagnostics.warn(Warning::Unnamed, format!("the clang compiler does not support '{arg}'"));
    }
    if target.has(Behavior::FixedRegisterOptions) {
        add_reserved_registers(target, features);
    }
}

fn add_reserved_registers(target: Target, features: &mut Features) {
    let Target { triple, args, diagnostics, .. } = target;
    let has_egpr = features.arguments.iter().rfind(|feature| &feature.text[1..] == "egpr").map_or_else(
        || {
            triple.is_64_bit()
                && args.peek(O::march_EQ).is_some_and(|arg| matches!(arg.value(), "diamondrapids" | "novalake"))
        },
        |feature| feature.text.starts_with('+'),
    );
    let edi = args.last(O::ffixed_edi).map(|arg| (arg, triple.arch() == Arch::X86));
    let numbered = target.get_fixed_registers(8..=31).into_iter().map(|(number, arg)| (arg, number < 16 || has_egpr));
    for (arg, is_supported) in edi.into_iter().chain(numbered) {
        match is_supported {
            true => features.push(arg.opt().name().replace("ffixed", "+reserve"), arg),
            false => diagnostics.report_unsupported_for_target(arg, triple),
        }
    }
}

fn add_feature_flag_features(target: Target, arg: &Arg, features: &mut Features) {
    let Target { triple, diagnostics, .. } = target;
    let has_jmpabs = target.has(Behavior::ApxIncludesJmpabs);
    if arg.is([O::muintr, O::mapxf, O::mapx_features_EQ]) && triple.is_32_bit() {
        let is_apx = has_jmpabs && !arg.is(O::muintr);
        let name = if arg.is(O::mapxf) && is_apx { "-mapx-features=".to_owned() } else { arg.spelling() };
        diagnostics.report_unsupported_for_target(name, triple);
    }
    match arg.opt() {
        O::mapxf | O::mno_apxf if has_jmpabs => {
            let names = ["egpr", "push2pop2", "ppx", "ndd", "ccmp", "nf", "zu", "jmpabs"];
            names.into_iter().for_each(|name| features.set(name, arg.is(O::mapxf), arg));
        }
        O::mgeneral_regs_only => features.extend(["-x87", "-mmx", "-sse"], arg),
        O::mapxf | O::mno_apxf => {
            // Windows cannot unwind through the paired pushes.
            let has_pushes = !triple.is_windows();
            let names = ["egpr", "ndd", "ccmp", "nf", "zu"]
                .into_iter()
                .chain(["push2pop2", "ppx"].into_iter().filter(|_| has_pushes));
            names.for_each(|name| features.set(name, arg.is(O::mapxf), arg));
        }
        O::mapx_features_EQ | O::mno_apx_features_EQ => {
            for name in arg.values() {
                let is_known = ["egpr", "push2pop2", "ppx", "ndd", "ccmp", "nf", "cf", "zu"].contains(&name.as_str())
                    || (has_jmpabs && name == "jmpabs");
                if !is_known {
                    diagnostics.report_unsupported_argument(arg, name);
                }
                features.set(name, arg.is(O::mapx_features_EQ), arg);
            }
        }
        _ => features.flag(arg),
    }
}

/// The defences against speculative execution, most of which exclude each other.
fn add_speculation_features(target: Target, features: &mut Features) {
    let args = target.args;
    let conflict = |first: O, second: O| target.diagnostics.report_not_allowed_with(first.name(), second.name());
    let (hardening, no_hardening) = (O::mspeculative_load_hardening, O::mno_speculative_load_hardening);
    let spectre = if args.peek_has([O::mretpoline, O::mno_retpoline, hardening, no_hardening]) {
        args.enabled(O::mretpoline, O::mno_retpoline).or_else(|| args.enabled(hardening, no_hardening))
    } else {
        args.enabled(O::mretpoline_external_thunk, O::mno_retpoline_external_thunk)
    };
    features.push_if("+retpoline-indirect-calls", spectre);
    features.push_if("+retpoline-indirect-branches", spectre.filter(|arg| !arg.is(hardening)));
    let loads = args.enabled(O::mlvi_hardening, O::mno_lvi_hardening);
    let injection = loads.or_else(|| args.enabled(O::mlvi_cfi, O::mno_lvi_cfi));
    features.push_if("+lvi-load-hardening", loads);
    features.push_if("+lvi-cfi", injection);
    let mut injection = injection.map(Arg::opt);
    if let Some(arg) = args.enabled(O::m_seses, O::mno_seses) {
        [loads, spectre].into_iter().flatten().for_each(|other| conflict(other.opt(), O::m_seses));
        features.push("+seses", arg);
        if !args.has(O::mno_lvi_cfi) {
            features.push("+lvi-cfi", arg);
            injection = Some(O::mlvi_cfi);
        }
    }
    if let (Some(spectre), Some(injection)) = (spectre, injection) {
        conflict(spectre.opt(), injection);
    }
}

pub fn add_compiler_args(target: Target, cl_mode: bool, job_args: &mut ArgList) {
    let args = target.args;
    target
        .get_branch_alignment()
        .into_iter()
        .for_each(|argument| job_args.pair("-mllvm", argument.value, argument.origin));
    job_args.push_if("-disable-red-zone", target.get_no_red_zone());
    args.render_enabled(O::mno_tls_direct_seg_refs, O::mtls_direct_seg_refs, job_args);
    let kernel = target.get_kernel();
    let float = args.last([O::msoft_float, O::mno_soft_float, O::mimplicit_float, O::mno_implicit_float]);
    job_args
        .push_if("-no-implicit-float", float.or(kernel).filter(|arg| !arg.is([O::mno_soft_float, O::mimplicit_float])));
    if let Some(arg) = get_assembly_syntax(target, job_args) {
        job_args.push(format!("-inline-asm={}", arg.value()), arg);
    } else if cl_mode && !args.has(O::masm_EQ) {
        job_args.pair("-mllvm", "-x86-asm-syntax=intel", DefaultRule::ClMode);
    }
    args.render_enabled(O::mskip_rax_setup, O::mno_skip_rax_setup, job_args);
    if let Some(arg) = args.enabled(O::miamcu, O::mno_iamcu) {
        job_args.extend(["-mfloat-abi", "soft", "-mstack-alignment=4"], arg);
    }
    let generic = !args.has(O::march_EQ) && !target.triple.is_ps();
    let tune = target.get_cpu_or(O::mtune_EQ, if generic { "generic" } else { "" });
    if !tune.value.is_empty() {
        job_args.pair("-tune-cpu", tune.value, tune.origin);
    }
}

pub fn add_assembler_args(target: Target, job_args: &mut ArgList) {
    target
        .get_branch_alignment()
        .into_iter()
        .for_each(|argument| job_args.pair("-mllvm", argument.value, argument.origin));
    get_assembly_syntax(target, job_args);
}

fn get_assembly_syntax<'a>(target: Target<'a>, job_args: &mut ArgList) -> Option<&'a Arg> {
    let arg = target.args.last(O::masm_EQ)?;
    if !matches!(arg.value(), "intel" | "att") {
        target.diagnostics.report_unsupported_argument(arg, arg.value());
        return None;
    }
    job_args.pair("-mllvm", format!("-x86-asm-syntax={}", arg.value()), arg);
    Some(arg)
}

impl Target<'_> {
    /// The back-end options that align x86 branches, for `-mllvm` or for the LTO plugin.
    pub fn get_branch_alignment(self) -> Vec<WithOrigin<String>> {
        const KINDS: [&str; 6] = ["fused", "jcc", "jmp", "call", "ret", "indirect"];
        let mut arguments = Vec::new();
        if let Some(arg) = self.args.last(O::mbranches_within_32B_boundaries) {
            arguments.push(WithOrigin::new("-x86-branches-within-32B-boundaries".into(), arg));
        }
        let number = |opt: O, name: &str, is_valid: fn(&u32) -> bool| {
            let arg = self.args.last(opt)?;
            let value = decimal(arg.value()).filter(is_valid);
            if value.is_none() {
                self.diagnostics.report_invalid_argument_to(arg, arg.value());
            }
            Some(WithOrigin::new(format!("-x86-{name}={}", value?), arg))
        };
        arguments.extend(number(O::malign_branch_boundary_EQ, "align-branch-boundary", |&size| {
            size >= 16 && size.is_power_of_two()
        }));
        if let Some(arg) = self.args.last(O::malign_branch_EQ) {
            for kind in arg.values().iter().filter(|kind| !KINDS.contains(&kind.as_str())) {
                let kinds = KINDS.join(", ");
                self.diagnostics.error(format!(
                    "invalid argument '{kind}' to -malign-branch=; each element must be one of: {kinds}"
                ));
            }
            arguments.push(WithOrigin::new(format!("-x86-align-branch={}", arg.values().join("+")), arg));
        }
        arguments.extend(number(O::mpad_max_prefix_size_EQ, "pad-max-prefix-size", |_| true));
        arguments
    }
}
