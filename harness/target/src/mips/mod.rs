//! MIPS: the CPU and the ABI, each of which implies the other, and the arguments for each tool.

mod features;

use options::{Arg, Opt as O, Warning};
use plan::{ArgList, DefaultRule, WithOrigin};
use triple::{SubArch, Vendor};

pub use self::features::add_features;
use crate::features::{ARCHITECTURE, PLATFORM, get_origin};
use crate::float::add_float_abi;
use crate::{FloatAbi, Target};

/// The generation of the instruction set that a CPU's name stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Revision {
    First,
    /// `mips2` to `mips5`, `mips32` and `mips64`.
    Early,
    /// Releases 2 to 5.
    Middle,
    Sixth,
}

fn get_revision(cpu: &str) -> Option<Revision> {
    Some(match cpu {
        "mips1" => Revision::First,
        "mips2" | "mips3" | "mips4" | "mips5" | "mips32" | "mips64" => Revision::Early,
        "mips32r2" | "mips32r3" | "mips32r5" | "mips64r2" | "mips64r3" | "mips64r5" => Revision::Middle,
        "mips32r6" | "mips64r6" => Revision::Sixth,
        _ => return None,
    })
}

pub fn get_cpu_and_abi(target: Target) -> (WithOrigin<String>, WithOrigin<String>) {
    let Target { triple, args, .. } = target;
    let is_sixth = (triple.vendor() == Vendor::ImaginationTechnologies && triple.is_gnu_environment())
        || triple.sub_arch() == SubArch::MipsR6;
    let defaults = match is_sixth {
        _ if triple.is_freebsd() => ["mips2", "mips3"],
        true => ["mips32r6", if triple.is_openbsd() { "mips3" } else { "mips64r6" }],
        false => ["mips32r2", if triple.is_openbsd() { "mips3" } else { "mips64r2" }],
    };
    let [cpu_arg, abi_arg] = [args.last([O::march_EQ, O::mcpu_EQ]), args.last(O::mabi_EQ)]
        .map(|arg| arg.filter(|arg| !arg.value().is_empty()));
    let cpu = cpu_arg.map(Arg::value).or(abi_arg.is_none().then_some(defaults[usize::from(triple.is_mips64())]));
    let follows_cpu = matches!(triple.vendor(), Vendor::MipsTechnologies | Vendor::ImaginationTechnologies);
    let abi = match (abi_arg.map(Arg::value), cpu.filter(|_| follows_cpu)) {
        (Some("32"), _) => "o32",
        (Some("64"), _) => "n64",
        (Some(name), _) => name,
        _ if triple.is_abi_n32() => "n32",
        (_, Some("mips1" | "mips2" | "p5600")) => "o32",
        (_, Some("mips3" | "mips4" | "mips5" | "octeon" | "i6400" | "i6500")) => "n64",
        (_, Some(cpu)) if get_revision(cpu).is_some() && cpu.starts_with("mips32") => "o32",
        (_, Some(cpu)) if get_revision(cpu).is_some() => "n64",
        _ if triple.is_mips32() => "o32",
        _ => "n64",
    };
    let cpu = cpu.unwrap_or(match abi {
        "o32" => defaults[0],
        "n32" | "n64" => defaults[1],
        _ => "",
    });
    (WithOrigin::new(cpu.into(), get_origin(cpu_arg.or(abi_arg))), WithOrigin::new(abi.into(), get_origin(abi_arg)))
}

pub fn get_float_abi(target: Target) -> WithOrigin<FloatAbi> {
    let default = if target.triple.is_freebsd() { FloatAbi::Soft } else { FloatAbi::Hard };
    target.get_explicit_float_abi(false, FloatAbi::Hard).unwrap_or(WithOrigin::new(default, PLATFORM))
}

/// Whether code is to work with floating-point registers of either width, when no flag says.
fn defaults_to_fpxx(target: Target, cpu: &str, abi: &str, float_abi: FloatAbi) -> bool {
    let is_single = target.args.enabled(O::msingle_float, O::mdouble_float).is_some();
    let has_vectors = target.args.has(O::mmsa);
    let fits = match get_revision(cpu) {
        Some(Revision::Early) => true,
        Some(Revision::Middle) => !has_vectors,
        _ => false,
    };
    fits && matches!(abi, "o32" | "32") && float_abi != FloatAbi::Soft && !is_single
}

pub fn get_compiler_args(target: Target, is_static: &dyn Fn() -> bool, job_args: &mut ArgList) {
    let args = target.args;
    let (cpu, abi) = get_cpu_and_abi(target);
    job_args.pair("-target-abi", abi.value.clone(), abi.origin);
    add_float_abi(get_float_abi(target), job_args);
    let mut backend = |argument: &str, arg: Option<&Arg>| {
        arg.into_iter().for_each(|arg| job_args.pair("-mllvm", argument.to_owned(), arg))
    };
    backend("-mno-ldc1-sdc1", args.enabled(O::mno_ldc1_sdc1, O::mldc1_sdc1));
    backend("-mno-check-zero-division", args.enabled(O::mno_check_zero_division, O::mcheck_zero_division));
    backend("-mfix4300", args.last(O::mfix4300));
    if let Some(arg) = args.last(O::G) {
        job_args.pair("-mllvm", format!("-mips-ssection-threshold={}", arg.value()), arg);
    }
    add_small_data_args(target, is_static() && abi.value == "n64", job_args);
    if let Some(arg) = args.last(O::mcompact_branches_EQ) {
        if get_revision(&cpu.value) != Some(Revision::Sixth) && !matches!(&*cpu.value, "i6400" | "i6500") {
            ignored_by_cpu(target, Warning::UnsupportedCb, "-mcompact-branches=", &cpu.value);
        } else if matches!(arg.value(), "never" | "always" | "optimal") {
            job_args.pair("-mllvm", format!("-mips-compact-branches={}", arg.value()), arg);
        } else {
            target.diagnostics.report_unsupported_argument(arg, arg.value());
        }
    }
    if let Some(arg) = args.enabled(O::mno_relax_pic_calls, O::mrelax_pic_calls) {
        job_args.pair("-mllvm", "-mips-jalr-reloc=0", arg);
    }
}

fn ignored_by_cpu(target: Target, warning: Warning, option: &str, cpu: &str) {
    target
        .diagnostics
        .warn(warning, format!("ignoring '{option}' option because the '{cpu}' architecture does not support it"));
}

/// Addressing through the global pointer, which is possible only without ABI calls.
fn add_small_data_args(target: Target, is_static_n64: bool, job_args: &mut ArgList) {
    let args = target.args;
    let (as_written, calls) = (args.last([O::mgpopt, O::mno_gpopt]), args.last([O::mabicalls, O::mno_abicalls]));
    if as_written.is_some_and(|arg| arg.is(O::mno_gpopt)) {
        return;
    }
    if is_static_n64 || calls.is_some_and(|arg| arg.is(O::mno_abicalls)) {
        job_args.pair("-mllvm", "-mgpopt", get_origin(as_written.or(calls)));
        for (yes, no) in [
            (O::mlocal_sdata, O::mno_local_sdata),
            (O::mextern_sdata, O::mno_extern_sdata),
            (O::membedded_data, O::mno_embedded_data),
        ] {
            if let Some(arg) = args.last([yes, no]) {
                job_args.pair("-mllvm", format!("{}={}", yes.spelling(), u8::from(arg.is(yes))), arg);
            }
        }
    } else if as_written.is_some() {
        let implicit = if calls.is_some() { "" } else { "the implicit usage of " };
        target.diagnostics.warn(
            Warning::UnsupportedGpopt,
            format!("ignoring '-mgpopt' option as it cannot be used with {implicit}-mabicalls"),
        );
    }
}

pub fn get_gnu_assembler_args(target: Target, is_static: &dyn Fn() -> bool, job_args: &mut ArgList) {
    let args = target.args;
    let (cpu, abi) = get_cpu_and_abi(target);
    job_args.pair("-march", cpu.value.clone(), cpu.origin);
    job_args.pair("-mabi", target.get_mips_gnu_abi(), abi.origin);
    job_args.push_if("-mno-shared", is_static().then_some(DefaultRule::RelocationModel));
    job_args
        .push_if("-call_nonpic", (!matches!(&*abi.value, "n64") && !args.has(O::mno_abicalls)).then_some(abi.origin));
    job_args.push(if target.triple.is_little_endian() { "-EL" } else { "-EB" }, ARCHITECTURE);
    job_args.push_if("-mnan=2008", args.last(O::mnan_EQ).filter(|arg| arg.value() == "2008"));
    match args.last([O::mfp32, O::mfpxx, O::mfp64]) {
        Some(arg) => arg.render(job_args),
        None if defaults_to_fpxx(target, &cpu.value, &abi.value, get_float_abi(target).value) => {
            job_args.push("-mfpxx", PLATFORM)
        }
        None => {}
    }
    if let Some(arg) = args.last([O::mips16, O::mno_mips16]) {
        job_args.push(if arg.is(O::mips16) { "-mips16" } else { "-no-mips16" }, arg);
    }
    for pair in [[O::mmicromips, O::mno_micromips], [O::mdsp, O::mno_dsp], [O::mdspr2, O::mno_dspr2]] {
        args.render_last(pair, job_args);
    }
    args.render_enabled(O::mmsa, O::mno_msa, job_args);
    for pair in
        [[O::mhard_float, O::msoft_float], [O::mdouble_float, O::msingle_float], [O::modd_spreg, O::mno_odd_spreg]]
    {
        args.render_last(pair, job_args);
    }
}

impl Target<'_> {
    /// The MIPS ABI under the name that GNU's tools use.
    pub fn get_mips_gnu_abi(self) -> String {
        let abi = get_cpu_and_abi(self).1.value;
        if matches!(&*abi, "o32" | "n64") { abi[1..].to_owned() } else { abi }
    }

    /// Whether MIPS code encodes NaN as IEEE 754-2008 does.
    pub fn mips_uses_nan_2008(self) -> bool {
        self.args.value(O::mnan_EQ).map_or_else(
            || get_revision(&get_cpu_and_abi(self).0.value) == Some(Revision::Sixth),
            |value| value == "2008",
        )
    }
}
