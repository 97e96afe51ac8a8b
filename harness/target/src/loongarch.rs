//! LoongArch.

use options::{Arg, Opt as O, Warning};
use plan::{ArgList, WithOrigin};
use triple::Environment as E;

use crate::Target;
use crate::features::{Features, PLATFORM, get_origin};
use crate::generated::others::LOONGARCH_CPUS;

/// Versions of the instruction set, which `-march=` takes beside the names of CPUs.
const VERSIONS: &[(&str, &[&str])] = &[
    ("la64v1.0", &["+64bit", "+d", "+lsx", "+ual"]),
    ("la64v1.1", &["+64bit", "+d", "+lsx", "+ual", "+frecipe", "+lam-bh", "+lamcas", "+ld-seq-sa", "+div32", "+scq"]),
    ("la32v1.0", &["+32bit", "+32s"]),
    ("la32rv1.0", &["+32bit"]),
];

fn or_default(target: Target, name: &str) -> String {
    if name.is_empty() { target.triple.arch().name() } else { name }.to_owned()
}

pub fn get_cpu(target: Target) -> WithOrigin<String> {
    target
        .get_cpu_or(O::march_EQ, "")
        .map(|name| or_default(target, if VERSIONS.iter().any(|(version, _)| *version == name) { "" } else { &name }))
}

/// The width of the floating-point registers, as `-mdouble-float` and its like give it.
fn get_implied_width(target: Target<'_>) -> Option<(&Arg, u32)> {
    let arg = target.args.last([O::mdouble_float, O::msingle_float, O::msoft_float])?;
    Some((
        arg,
        match arg.opt() {
            O::mdouble_float => 64,
            O::msingle_float => 32,
            _ => 0,
        },
    ))
}

fn get_width_as_written(target: Target<'_>) -> Option<(&Arg, u32)> {
    let arg = target.args.last(O::mfpu_EQ)?;
    let width = [("64", 64), ("32", 32), ("0", 0), ("none", 0)].into_iter().find(|(name, _)| *name == arg.value());
    if width.is_none() {
        target.diagnostics.error(format!(
            "invalid argument '{}' to -mfpu=; must be one of: 64, 32, none, 0 (alias for none)",
            arg.value()
        ));
    }
    width.map(|(_, width)| (arg, width))
}

pub fn get_abi(target: Target) -> WithOrigin<String> {
    let name = |width| {
        [
            if target.triple.is_32_bit() { "ilp32" } else { "lp64" },
            match width {
                64 => "d",
                32 => "f",
                _ => "s",
            },
        ]
        .concat()
    };
    let named = target.args.last(O::mabi_EQ).filter(|arg| !arg.value().is_empty());
    let as_written = get_width_as_written(target);
    if let Some((flag, width)) = get_implied_width(target) {
        let conflicts = [
            named.filter(|arg| arg.value() != name(width)).map(|arg| (arg, name(width))),
            as_written.filter(|&(_, as_written)| as_written != width).map(|(arg, _)| (arg, width.to_string())),
        ];
        for (arg, implied) in conflicts.into_iter().flatten() {
            let text = format!("ignoring '{arg}' as it conflicts with that implied by '{flag}' ({implied})");
            target.diagnostics.warn(Warning::OptionIgnored, text);
        }
        return WithOrigin::new(name(width), flag);
    }
    match (named, as_written, target.triple.environment()) {
        (Some(arg), _, _) => WithOrigin::new(arg.value().into(), arg),
        (_, Some((arg, width)), _) => WithOrigin::new(name(width), arg),
        (_, _, E::GnuSf | E::MuslSf) => WithOrigin::new(name(0), PLATFORM),
        (_, _, E::GnuF32 | E::MuslF32) => WithOrigin::new(name(32), PLATFORM),
        _ => WithOrigin::new(name(64), PLATFORM),
    }
}

pub fn add_features(target: Target, features: &mut Features) {
    let Target { triple, args, .. } = target;
    let as_written = target.get_option(O::march_EQ);
    features.push_if("+lsx", (triple.is_64_bit() && as_written.is_none()).then_some(PLATFORM));
    features.push_if("+relax", (triple.is_64_bit() && !args.has([O::mrelax, O::mno_relax])).then_some(PLATFORM));
    features.toggles(args, &[(O::mrelax, O::mno_relax, "relax")]);
    let name = or_default(target, as_written.map_or("", Arg::value));
    if let Some((_, list)) = LOONGARCH_CPUS.iter().chain(VERSIONS).find(|(local, _)| *local == name) {
        features.extend(list.iter().copied(), get_origin(as_written));
    }
    match get_implied_width(target).or_else(|| get_width_as_written(target)) {
        Some((arg, 64)) => features.extend(["+f", "+d"], arg),
        Some((arg, 32)) => features.extend(["+f", "-d", "-lsx"], arg),
        Some((arg, _)) => features.extend(["-f", "-d", "-lsx"], arg),
        None => {}
    }
    [O::mabi_EQ, O::mfpu_EQ, O::msimd_EQ]
        .into_iter()
        .filter_map(|opt| args.peek(opt))
        .for_each(Arg::ignore_target_specific);
    add_vectors_features(target, features);
    features.toggles(
        args,
        &[
            (O::mno_strict_align, O::mstrict_align, "ual"),
            (O::mfrecipe, O::mno_frecipe, "frecipe"),
            (O::mlam_bh, O::mno_lam_bh, "lam-bh"),
            (O::mlamcas, O::mno_lamcas, "lamcas"),
            (O::mld_seq_sa, O::mno_ld_seq_sa, "ld-seq-sa"),
            (O::mdiv32, O::mno_div32, "div32"),
            (O::mscq, O::mno_scq, "scq"),
        ],
    );
}

fn add_vectors_features(target: Target, features: &mut Features) {
    let Target { args, diagnostics, .. } = target;
    let has_doubles = |name: &str, features: &Features| {
        let is_narrow = features.contains("-d");
        if is_narrow {
            diagnostics.error(format!("wrong fpu width; {} depends on 64-bit FPU", name.to_uppercase()));
        }
        !is_narrow
    };
    for arg in [args.last(O::msimd_EQ), args.last([O::mlsx, O::mno_lsx]), args.last([O::mlasx, O::mno_lasx])]
        .into_iter()
        .flatten()
    {
        let name = if arg.is(O::msimd_EQ) { arg.value() } else { &arg.opt().name()[1..] };
        match (arg.opt(), name) {
            (O::mno_lsx, _) => features.extend(["-lsx", "-lasx"], arg),
            (O::mno_lasx, _) => features.push("-lasx", arg),
            (O::msimd_EQ, "lasx") => {
                if has_doubles(name, features) && features.contains("-lsx") {
                    diagnostics.error("invalid option combination; LASX depends on LSX");
                }
                if !args.has(O::mno_lasx) {
                    features.extend(["+lsx", "+lasx"], arg);
                }
            }
            (_, "lsx" | "lasx") if !has_doubles(name, features) => {}
            (_, "lsx") => features.push("+lsx", arg),
            (_, "lasx") => features.extend(["+lsx", "+lasx"], arg),
            (_, "none") => {
                features.push_if("-lsx", features.contains("+lsx").then_some(arg));
                features.push_if("-lasx", features.contains("+lasx").then_some(arg));
            }
            _ => diagnostics.error(format!("invalid argument '{name}' to -msimd=; must be one of: none, lsx, lasx")),
        }
    }
}

pub fn add_compiler_args(target: Target, job_args: &mut ArgList) {
    target.add_abi(job_args);
    if let Some(arg) = target.get_option(O::mtune_EQ) {
        job_args.pair("-tune-cpu", or_default(target, arg.value()), arg);
    }
    if let Some(arg) = target.args.enabled(O::mannotate_tablejump, O::mno_annotate_tablejump) {
        job_args.pair("-mllvm", "-loongarch-annotate-tablejump", arg);
    }
}
