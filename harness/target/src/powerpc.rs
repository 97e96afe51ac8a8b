//! PowerPC.

use options::{Arg, Opt as O};
use plan::{ArgList, WithOrigin};
use triple::{Arch, SubArch};

use crate::features::{ARCHITECTURE, Features, PLATFORM, get_origin};
use crate::float::{add_float_abi, get_soft_float_origin};
use crate::{FloatAbi, Target};

fn normalize(name: &str) -> String {
    match name {
        "common" | "405" => "generic",
        "ppc440" | "440fp" => "440",
        "630" => "pwr3",
        "G3" => "g3",
        "G4" => "g4",
        "G4+" => "g4+",
        "G5" => "g5",
        "8548" => "e500",
        "ppc970" => "970",
        "ppca2" => "a2",
        "powerpc" | "powerpc32" => "ppc",
        "powerpc64" => "ppc64",
        "powerpc64le" => "ppc64le",
        _ => match name.strip_prefix("power") {
            Some(generation @ ("3" | "4" | "5" | "5x" | "5+" | "6" | "6x" | "7" | "8" | "9" | "10" | "11")) => {
                return format!("pwr{generation}");
            }
            _ => name,
        },
    }
    .to_owned()
}

fn get_cpu_from(target: Target, arg: Option<&Arg>) -> WithOrigin<String> {
    let default = match target.triple.arch() {
        _ if target.triple.is_aix() => "pwr7",
        Arch::Ppc64Le => "ppc64le",
        Arch::Ppc64 => "ppc64",
        _ => "ppc",
    };
    let named = arg.map(|arg| normalize(arg.value())).filter(|name| !matches!(name.as_str(), "" | "generic"));
    WithOrigin::new(named.unwrap_or_else(|| default.into()), get_origin(arg))
}

pub fn get_cpu(target: Target) -> WithOrigin<String> {
    get_cpu_from(target, target.get_option(O::mcpu_EQ))
}

pub fn get_float_abi(target: Target) -> WithOrigin<FloatAbi> {
    target.get_explicit_float_abi(false, FloatAbi::Hard).unwrap_or(WithOrigin::new(FloatAbi::Hard, PLATFORM))
}

pub fn add_features(target: Target, features: &mut Features) {
    let Target { triple, args, diagnostics, .. } = target;
    features.push_if("+spe", (triple.sub_arch() == SubArch::PpcSpe).then_some(ARCHITECTURE));
    features.group(args, O::m_ppc_Features_Group);
    features.push_if("-hard-float", get_soft_float_origin(get_float_abi(target)));
    features.push_if(
        "+secure-plt",
        args.last(O::msecure_plt).map(Arg::origin).or(triple.is_ppc32_secure_plt().then_some(PLATFORM)),
    );
    let needs_wide_aix = |name: &str| {
        if !triple.is_aix() || !triple.is_64_bit() {
            diagnostics.error(format!("option '{name}' cannot be specified on this target"));
        }
    };
    if args.has([O::maix_small_local_exec_tls, O::maix_small_local_dynamic_tls]) {
        let name = "-maix-small-local-[exec|dynamic]-tls";
        needs_wide_aix(name);
        if !args.flag(O::fdata_sections, O::fno_data_sections, triple.is_xcoff()).value {
            diagnostics.report_only_allowed_with(name, "-fdata-sections");
        }
    }
    if args.has(O::maix_shared_lib_tls_model_opt) {
        needs_wide_aix("-maix-shared-lib-tls-model-opt");
    }
    if target.has(release::Behavior::AixModernAssemblerFeature) {
        let integrated = args.flag(O::fintegrated_as, O::fno_integrated_as, true);
        features.push_if("+modern-aix-as", integrated.on().filter(|_| triple.is_aix()));
    }
    match args.last([O::mnoaix_use_ptrgl, O::maix_use_ptrgl]) {
        Some(arg) if !triple.is_aix() => diagnostics.report_unsupported_for_target(arg, triple),
        arg => features.push_if("+use-ptrgl-helper", arg.filter(|arg| arg.is(O::maix_use_ptrgl))),
    }
}

/// `-mabi=` also takes values that are switches, and leave the ABI's name alone.
const SWITCHES: [&str; 4] = ["ieeelongdouble", "ibmlongdouble", "vec-extabi", "vec-default"];

pub fn get_abi(target: Target) -> Option<WithOrigin<String>> {
    let triple = target.triple;
    let default = match triple.arch() {
        _ if !triple.is_elf() => None,
        Arch::Ppc64 if !triple.is_ppc64_elfv2() => Some("elfv1"),
        Arch::Ppc64 | Arch::Ppc64Le => Some("elfv2"),
        _ => None,
    };
    let as_written =
        target.args.peek_all(O::mabi_EQ).rfind(|arg| arg.value() != "altivec" && !SWITCHES.contains(&arg.value()));
    as_written.map(Arg::value).or(default).map(|name| WithOrigin::new(name.into(), get_origin(as_written)))
}

pub fn add_compiler_args(target: Target, job_args: &mut ArgList) {
    let Target { triple, args, .. } = target;
    if let Some(arg) = target.get_option(O::mtune_EQ) {
        job_args.pair("-tune-cpu", get_cpu_from(target, Some(arg)).value, arg);
    }
    let understood = |arg: &&Arg| SWITCHES.contains(&arg.value()) || matches!(arg.value(), "elfv1" | "elfv2");
    args.peek_all(O::mabi_EQ).filter(understood).for_each(Arg::claim);
    let switch = |pair: &[&str]| {
        args.peek_all(O::mabi_EQ).rfind(|arg| pair.contains(&arg.value())).filter(|arg| arg.value() == pair[0])
    };
    job_args.push_if("-mabi=ieeelongdouble", switch(&SWITCHES[..2]));
    if let Some(arg) = switch(&SWITCHES[2..]) {
        if !triple.is_aix() {
            target.diagnostics.report_unsupported_for_target("-mabi=vec-extabi", target.toolchain_triple);
        }
        job_args.push("-mabi=vec-extabi", arg);
    }
    job_args.push_if("-disable-red-zone", args.enabled(O::mno_red_zone, O::mred_zone));
    add_float_abi(get_float_abi(target), job_args);
    target.add_abi(job_args);
}

pub fn add_gnu_assembler_args(target: Target, job_args: &mut ArgList) {
    let triple = target.triple;
    job_args.extend(if triple.is_ppc64() { ["-a64", "-mppc64"] } else { ["-a32", "-mppc"] }, ARCHITECTURE);
    job_args.push(if triple.is_little_endian() { "-mlittle-endian" } else { "-mbig-endian" }, ARCHITECTURE);
    let cpu = get_cpu(target);
    let mode = match cpu.value.as_str() {
        "pwr7" => "-mpower7",
        "pwr8" | "ppc64le" => "-mpower8",
        "pwr9" => "-mpower9",
        "pwr10" => "-mpower10",
        "pwr11" => "-mpower11",
        _ => "-many",
    };
    job_args.push(mode, cpu.origin);
}
