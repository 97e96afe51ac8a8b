//! ARM's features that describe the hardware: from the CPU, the floating-point unit and the `+modifiers`.

use options::{Arg, Opt as O, Warning};
use plan::{Origin, WithOrigin};
use triple::arm::Profile;
use triple::{ArmVersion, SubArch, arm};

use super::fpu::{Fpu, Neon};
use super::processor::{Architecture, Cpu, Request, default_fpu};
use super::shared;
use crate::features::{Features, PLATFORM, get_origin};
use crate::generated::arm::{DIVIDE_ARM, DIVIDE_THUMB, EXTENSIONS};
use crate::{FloatAbi, Target, Tool};

type Unit = Option<&'static Fpu>;

/// Gives the floating-point unit, and whether there are floating-point registers.
pub fn get_features(target: Target, tool: Tool, abi: WithOrigin<FloatAbi>, features: &mut Features) -> (Unit, bool) {
    let [cpu, architecture] = [O::mcpu_EQ, O::march_EQ].map(|opt| get_setting(target, tool, opt));
    let [cpu_text, architecture_text] = [cpu, architecture].map(|found| found.map_or("", |(_, value)| value));
    let request = Request { cpu: cpu_text, architecture: architecture_text, triple: target.triple };
    let mut modified = Features::default();
    let from_architecture = architecture.and_then(|as_written| {
        get_modifiers(target, as_written, request.cpu, Architecture::parse(&request.architecture_name()), &mut modified)
    });
    let from_cpu = cpu.and_then(|as_written| {
        if let Some(known) = Cpu::parse(shared::split_modifiers(request.cpu).0) {
            add_extensions_features(known.extensions | known.architecture.extensions, as_written.0.origin(), features);
        }
        let name = request.cpu_name();
        get_modifiers(target, as_written, &name, request.get_cpu_architecture(&name), &mut modified)
    });
    target.args.claim(O::mtune_EQ);
    let origin = get_origin(cpu.or(architecture).map(|(arg, _)| arg));
    let mut fpu = get_unit(target, tool, request, WithOrigin::new(from_cpu.or(from_architecture), origin), features);
    features.arguments.append(&mut modified.arguments);
    add_hardware_divide_features(target, tool, features);
    add_half_precision_features(target, features);

    let mut has_registers = true;
    if abi.value == FloatAbi::Soft {
        Fpu::none().render(features, abi.origin);
        features.extend(["-dotprod", "-fp16fml", "-bf16", "-mve", "-mve.fp"], abi.origin);
        (fpu, has_registers) = (WithOrigin::new(Some(Fpu::none()), abi.origin), false);
    } else if [fpu.value, from_architecture, from_cpu].contains(&Some(Fpu::none())) {
        features.extend(["-dotprod", "-fp16fml", "-bf16", "-mve.fp"], fpu.origin);
        (fpu.value, has_registers) =
            (Some(Fpu::none()), features.get_last_position("+mve") > features.get_last_position("-mve"));
    }
    features.push_if("-fpregs", (!has_registers).then_some(fpu.origin));
    features.toggles(target.args, &[(O::mcrc, O::mnocrc, "crc")]);
    if fpu.value.is_some_and(|fpu| matches!(fpu.name, "fpv5-d16" | "fpv5-sp-d16")) {
        features.push("-mve.fp", fpu.origin);
    }
    if fpu.value.is_some_and(|fpu| fpu.neon != Neon::None)
        && let Some(origin) = get_last_of(features, &["neon"]).and_then(WithOrigin::off)
    {
        features.extend(["-sha2", "-aes", "-crypto", "-dotprod", "-bf16", "-i8mm"], origin);
    }
    add_cryptography_features(target, request, features);
    (fpu.value, has_registers)
}

/// The value of `opt`. The assembler's own form of it wins, and the other is then reported as unused.
fn get_setting<'a>(target: Target<'a>, tool: Tool, opt: O) -> Option<(&'a Arg, &'a str)> {
    let as_written = target.args.last(opt);
    let overriding =
        (tool == Tool::Assembler).then(|| shared::get_assembler_value(target.args, tool, &opt.spelling())).flatten();
    if let (Some(arg), Some(_)) = (as_written, overriding) {
        target.diagnostics.report_unused(arg);
    }
    overriding.or(as_written.map(|arg| (arg, arg.value()))).inspect(|(_, value)| target.refuse_native(value))
}

fn add_extensions_features(bits: u64, origin: Origin, features: &mut Features) {
    features.extend(
        EXTENSIONS.iter().filter_map(|row| Some(row.feature?[usize::from(bits & row.bits == row.bits)])),
        origin,
    );
    add_dividers_features(bits, origin, features);
}

fn add_dividers_features(bits: u64, origin: Origin, features: &mut Features) {
    features.push(if bits & DIVIDE_ARM != 0 { "+hwdiv-arm" } else { "-hwdiv-arm" }, origin);
    features.push(if bits & DIVIDE_THUMB != 0 { "+hwdiv" } else { "-hwdiv" }, origin);
}

fn add_hardware_divide_features(target: Target, tool: Tool, features: &mut Features) {
    let Some((arg, value)) = get_setting(target, tool, O::mhwdiv_EQ) else { return };
    let bits = match value {
        "none" => 0,
        "arm" => DIVIDE_ARM,
        "thumb" => DIVIDE_THUMB,
        "arm,thumb" | "thumb,arm" => DIVIDE_ARM | DIVIDE_THUMB,
        _ => return target.diagnostics.report_clang_unsupported(arg),
    };
    add_dividers_features(bits, arg.origin(), features);
}

/// Checks the value of `-march=` or `-mcpu=`, and gives the unit that its modifiers choose.
fn get_modifiers(
    target: Target,
    (arg, text): (&Arg, &str),
    cpu: &str,
    architecture: Option<&Architecture>,
    features: &mut Features,
) -> Unit {
    let default = default_fpu(if cpu.is_empty() { "generic" } else { cpu }, architecture);
    let mut chosen = None;
    let modifiers = shared::split_modifiers(text).1;
    if architecture.is_none()
        || !modifiers.into_iter().all(|modifier| modify(modifier, default, &mut chosen, arg.origin(), features))
    {
        target.diagnostics.report_unsupported_argument(arg, arg.value());
    }
    chosen
}

fn modify(modifier: &str, default: Unit, chosen: &mut Unit, origin: Origin, features: &mut Features) -> bool {
    let (on, name) = modifier.strip_prefix("no").map_or((true, modifier), |name| (false, name));
    let Some(bits) = EXTENSIONS.iter().find(|row| row.name == name).map(|row| row.bits) else { return false };
    let before = features.arguments.len();
    // To add an extension adds its parts; to remove one removes all that it is a part of.
    let affected = EXTENSIONS.iter().filter(|row| row.bits & bits == if on { row.bits } else { bits });
    features.extend(affected.filter_map(|row| Some(row.feature?[usize::from(on)])), origin);
    *chosen = match (name, on) {
        ("fp", true) => default,
        ("fp", false) => Some(Fpu::none()),
        ("fp.dp", _) if chosen.is_some_and(|fpu| fpu.has_doubles() == on) => *chosen,
        ("fp.dp", _) => match default.and_then(|fpu| fpu.with_doubles(on)) {
            None if on => return false,
            found => found.or(Some(Fpu::none())),
        },
        _ => return features.arguments.len() > before,
    };
    true
}

fn get_unit(
    target: Target,
    tool: Tool,
    request: Request,
    modified: WithOrigin<Unit>,
    features: &mut Features,
) -> WithOrigin<Unit> {
    let triple = target.triple;
    if let Some((arg, name)) = get_setting(target, tool, O::mfpu_EQ) {
        let fpu = Fpu::parse(name);
        match fpu {
            Some(fpu) => fpu.render(features, arg.origin()),
            None => target.diagnostics.report_clang_unsupported(arg),
        }
        // The assembler's own option gives features, and is then forgotten.
        return WithOrigin::new(fpu.filter(|_| arg.is(O::mfpu_EQ)), arg);
    }
    let fpu = if triple.is_android() && target.get_arm_version() == 7 {
        WithOrigin::new(Fpu::parse("neon"), PLATFORM)
    } else if modified.value.is_some() {
        modified
    } else {
        let cpu = request.cpu_name();
        if cpu == "generic" && (triple.is_windows() || triple.is_darwin()) && target.get_arm_version() >= 7 {
            WithOrigin::new(Fpu::parse("neon"), PLATFORM)
        } else {
            WithOrigin::new(default_fpu(&cpu, request.get_cpu_architecture(&cpu)), modified.origin)
        }
    };
    fpu.value.into_iter().for_each(|unit| unit.render(features, fpu.origin));
    fpu
}

/// `fp16fml` needs `fullfp16`, and in Armv8.4-A alone comes with it.
fn add_half_precision_features(target: Target, features: &mut Features) {
    let [full, no_full, fml, no_fml] =
        ["+fullfp16", "-fullfp16", "+fp16fml", "-fp16fml"].map(|text| features.get_last_position(text));
    let (text, position) =
        if target.triple.sub_arch() == SubArch::Arm(ArmVersion::V8(4)) && full > no_full && full > fml {
            ("+fp16fml", full.filter(|_| no_fml < full))
        } else if no_full > fml {
            ("-fp16fml", no_full)
        } else {
            ("+fullfp16", fml)
        };
    features.push_if(text, position.map(|position| features.arguments[position].origin));
}

/// Whether the last mention of any of `names` turns it on.
fn get_last_of(features: &Features, names: &[&str]) -> Option<WithOrigin<bool>> {
    let last = features.arguments.iter().rev().find(|argument| names.contains(&&argument.text[1..]))?;
    Some(WithOrigin::new(last.text.starts_with('+'), last.origin))
}

fn add_cryptography_features(target: Target, request: Request, features: &mut Features) {
    let ciphers = ["sha2", "aes"].map(|name| (name, get_last_of(features, &["crypto", name]).and_then(WithOrigin::on)));
    if let Some(crypto) = get_last_of(features, &["crypto"]) {
        features.set("crypto", ciphers.iter().all(|(_, on)| on.is_some()), crypto.origin);
        ciphers.iter().for_each(|(name, on)| features.set(name, on.is_some(), on.unwrap_or(crypto.origin)));
    }
    let needs_neon =
        ["dotprod", "bf16", "i8mm", "sha2", "aes"].into_iter().find_map(|name| get_last_of(features, &[name])?.on());
    features.push_if("+neon", needs_neon);
    let Some(origin) = ciphers.iter().find_map(|(_, on)| *on) else { return };
    let architecture = arm::Architecture::parse(request.get_suffix_of(&request.cpu_name()));
    if architecture.is_some_and(|found| found.version >= 8 && found.profile != Some(Profile::M)) {
        return;
    }
    let architecture = architecture.map_or("invalid", |found| found.name);
    for (name, _) in ciphers.iter().filter(|(_, on)| on.is_some()) {
        let text = format!("ignoring extension '{name}' because the '{architecture}' architecture does not support it");
        target.diagnostics.warn(Warning::InvalidCommandLineArgument, text);
    }
    if !target.args.has(O::fno_integrated_as) {
        features.extend(["-sha2", "-aes"], origin);
    }
}
