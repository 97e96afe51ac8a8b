//! SPARC.

use options::Opt as O;
use plan::{ArgList, WithOrigin};
use triple::Arch;

use crate::features::{ARCHITECTURE, Features, PLATFORM, get_origin};
use crate::float::{add_float_abi, get_soft_float_origin};
use crate::{FloatAbi, Target};

const RESERVABLE: &[O] = &[
    O::ffixed_g1,
    O::ffixed_g2,
    O::ffixed_g3,
    O::ffixed_g4,
    O::ffixed_g5,
    O::ffixed_g6,
    O::ffixed_g7,
    O::ffixed_o0,
    O::ffixed_o1,
    O::ffixed_o2,
    O::ffixed_o3,
    O::ffixed_o4,
    O::ffixed_o5,
    O::ffixed_l0,
    O::ffixed_l1,
    O::ffixed_l2,
    O::ffixed_l3,
    O::ffixed_l4,
    O::ffixed_l5,
    O::ffixed_l6,
    O::ffixed_l7,
    O::ffixed_i0,
    O::ffixed_i1,
    O::ffixed_i2,
    O::ffixed_i3,
    O::ffixed_i4,
    O::ffixed_i5,
];

/// Systems on which even 32-bit code runs on a V9 processor.
fn assumes_v9(target: Target) -> bool {
    target.triple.arch() == Arch::Sparc && (target.triple.is_solaris() || target.triple.is_linux())
}

pub fn get_cpu(target: Target) -> WithOrigin<String> {
    target.get_cpu_or(O::mcpu_EQ, if assumes_v9(target) { "v9" } else { "" })
}

pub fn get_float_abi(target: Target) -> WithOrigin<FloatAbi> {
    match target.args.last([O::msoft_float, O::mno_fpu, O::mhard_float, O::mfpu, O::mfloat_abi_EQ]) {
        Some(arg) if arg.is(O::mno_fpu) => WithOrigin::new(FloatAbi::Soft, arg),
        Some(arg) if arg.is(O::mfpu) => WithOrigin::new(FloatAbi::Hard, arg),
        _ => target.get_explicit_float_abi(false, FloatAbi::Hard).unwrap_or(WithOrigin::new(FloatAbi::Hard, PLATFORM)),
    }
}

pub fn add_features(target: Target, features: &mut Features) {
    let Target { triple, args, .. } = target;
    features.push_if("+soft-float", get_soft_float_origin(get_float_abi(target)));
    features.toggles(args, &[(O::mfsmuld, O::mno_fsmuld, "fsmuld"), (O::mpopc, O::mno_popc, "popc")]);
    let has_vis = triple.is_64_bit() && (triple.is_linux() || triple.is_freebsd() || triple.is_openbsd());
    target.get_option(O::mcpu_EQ);
    for (yes, no, name, default) in
        [(O::mvis, O::mno_vis, "vis", has_vis), (O::mvis2, O::mno_vis2, "vis2", triple.is_solaris())]
    {
        features.push_if(format!("+{name}"), (default && !args.has([yes, no])).then_some(PLATFORM));
        features.toggles(args, &[(yes, no, name)]);
    }
    features.toggles(
        args,
        &[(O::mvis3, O::mno_vis3, "vis3"), (O::mhard_quad_float, O::msoft_quad_float, "hard-quad-float")],
    );
    let v8plus = args.last([O::mv8plus, O::mno_v8plus]);
    if v8plus.map_or(triple.arch() == Arch::Sparc && triple.is_solaris(), |arg| arg.is(O::mv8plus)) {
        features.push("+v8plus", get_origin(v8plus));
    }
    features.reserve(args, RESERVABLE);
    if let Some(arg) = args.last(O::mfix_gr712rc) {
        features.extend(["+fix-tn0009", "+fix-tn0011", "+fix-tn0012", "+fix-tn0013"], arg);
    }
    if let Some(arg) = args.last(O::mfix_ut700) {
        features.extend(["+fix-tn0009", "+fix-tn0010", "+fix-tn0013"], arg);
    }
}

pub fn add_compiler_args(target: Target, job_args: &mut ArgList) {
    add_float_abi(get_float_abi(target), job_args);
    target.add_tuning(job_args);
}

/// The instruction set that the GNU assembler is to accept.
pub fn get_assembler_mode(target: Target) -> WithOrigin<&'static str> {
    let triple = target.triple;
    get_cpu(target).map(|cpu| match (triple.is_64_bit(), cpu.as_str()) {
        (true, "niagara" | "niagara2") => "-Av9b",
        (true, "niagara3" | "niagara4") => "-Av9d",
        (true, _) if triple.is_linux() || triple.is_freebsd() || triple.is_openbsd() => "-Av9a",
        (true, _) if triple.is_solaris() => "-Av9b",
        (true, _) => "-Av9",
        (_, "sparclite" | "f934" | "sparclite86x") => "-Asparclite",
        (_, "sparclet" | "tsc701") => "-Asparclet",
        (_, "v9" | "ultrasparc" | "ultrasparc3") => "-Av8plus",
        (_, "niagara" | "niagara2") => "-Av8plusb",
        (_, "niagara3" | "niagara4") => "-Av8plusd",
        (
            _,
            "ma2100" | "ma2150" | "ma2155" | "ma2450" | "ma2455" | "ma2x5x" | "ma2080" | "ma2085" | "ma2480" | "ma2485"
            | "ma2x8x" | "myriad2" | "myriad2.1" | "myriad2.2" | "myriad2.3" | "leon3" | "leon4" | "gr740",
        ) => "-Aleon",
        (_, "v8" | "supersparc" | "hypersparc" | "leon2" | "at697e" | "at697f" | "ut699" | "gr712rc") => "-Av8",
        _ if triple.is_solaris() => "-Av8plus",
        _ => "-Av8",
    })
}

pub fn add_gnu_assembler_args(target: Target, job_args: &mut ArgList) {
    job_args.push(if target.triple.is_64_bit() { "-64" } else { "-32" }, ARCHITECTURE);
    let mode = get_assembler_mode(target);
    job_args.push(mode.value, mode.origin);
}
