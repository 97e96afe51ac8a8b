//! Hexagon and its vector extension, HVX.

use options::{Arg, Opt as O, Warning};
use plan::{ArgList, WithOrigin};

use crate::Target;
use crate::features::{ARCHITECTURE, Features, get_origin};
use options::number::decimal;

impl Target<'_> {
    /// The version of Hexagon, such as `v68`.
    pub fn get_hexagon_version(self) -> WithOrigin<String> {
        self.get_cpu_or(O::mcpu_EQ, "v68").map(|name| name.strip_prefix("hexagon").unwrap_or(&name).to_owned())
    }

    /// The size up to which Hexagon keeps objects in its small data section.
    pub fn get_hexagon_small_data(self) -> Option<WithOrigin<u32>> {
        match self.args.last(O::G) {
            Some(arg) => Some(WithOrigin::new(decimal(arg.value())?, arg)),
            None => self.args.last([O::shared, O::fpic, O::fPIC]).map(|arg| WithOrigin::new(0, arg)),
        }
    }
}

pub fn add_features(target: Target, features: &mut Features) {
    let args = target.args;
    features.group(args, O::m_hexagon_Features_Group);
    let long_calls = args.flag(O::mlong_calls, O::mno_long_calls, false);
    features.set("long-calls", long_calls.value, long_calls.origin);
    let vectorizes = args.enabled(O::fvectorize, O::fno_vectorize).is_some();
    if !vectors(target, features) && vectorizes {
        target.diagnostics.warn(Warning::OptionIgnored, needs_vectors("auto-vectorization"));
    }
}

fn needs_vectors(what: &str) -> String {
    format!("{what} requires HVX, use -mhvx/-mhvx= to enable it")
}

/// Returns whether HVX is on.
fn vectors(target: Target, features: &mut Features) -> bool {
    let Target { args, diagnostics, .. } = target;
    let length = args.last(O::mhexagon_hvx_length_EQ);
    if let Some(arg) = length.filter(|arg| !matches!(&*arg.value().to_ascii_lowercase(), "64b" | "128b")) {
        diagnostics.report_unsupported_argument(arg, arg.value());
    }
    let switch = args.last([O::mhexagon_hvx, O::mhexagon_hvx_EQ, O::mno_hexagon_hvx]);
    let enabled = switch.filter(|arg| !arg.is(O::mno_hexagon_hvx));
    let version = match enabled {
        Some(arg) if arg.is(O::mhexagon_hvx_EQ) => arg.value().to_ascii_lowercase(),
        None if target.has(release::Behavior::HexagonUsesSysroot) => String::new(),
        _ => target.get_hexagon_version().value.trim_end_matches('t').to_owned(),
    };
    if let Some(arg) = enabled {
        let default = if matches!(&*version, "v60" | "v62" | "v65") { "64b" } else { "128b" };
        features.push(format!("+hvx{version}"), arg);
        features.push(
            format!("+hvx-length{}", length.map_or(default, Arg::value).to_ascii_lowercase()),
            get_origin(length),
        );
    } else {
        features.push_if("-hvx", switch);
        length.into_iter().for_each(|arg| diagnostics.error(needs_vectors(&arg.spelling())));
    }
    let number = version.get(1..).and_then(decimal).unwrap_or(0);
    let floats =
        [[O::mhexagon_hvx_qfloat, O::mno_hexagon_hvx_qfloat], [O::mhexagon_hvx_ieee_fp, O::mno_hexagon_hvx_ieee_fp]];
    for [yes, no] in floats {
        match args.last([yes, no]) {
            Some(arg) if arg.is(yes) && enabled.is_none() => diagnostics.error(needs_vectors(&arg.spelling())),
            Some(arg) if arg.is(yes) && number < 68 => {
                diagnostics.error(format!("{} is not supported on HVX v{number}", arg.spelling()))
            }
            Some(arg) => features.flag(arg),
            None => {}
        }
    }
    if target.has(release::Behavior::HexagonQfloatModes)
        && number >= 79
        && args.peek_has([O::mhexagon_hvx_qfloat, O::mhexagon_hvx_ieee_fp])
    {
        diagnostics.refuse(format!("the floating-point modes of HVX v{number}"));
    }
    enabled.is_some()
}

pub fn add_compiler_args(target: Target, job_args: &mut ArgList) {
    job_args.extend(["-mqdsp6-compat", "-Wreturn-type"], ARCHITECTURE);
    if let Some(size) = target.get_hexagon_small_data() {
        job_args.pair("-mllvm", format!("-hexagon-small-data-threshold={}", size.value), size.origin);
    }
    job_args.push_if("-fshort-enums", (!target.args.has(O::fno_short_enums)).then_some(ARCHITECTURE));
    if let Some(arg) = target.args.last(O::mieee_rnd_near) {
        job_args.pair("-mllvm", "-enable-hexagon-ieee-rnd-near", arg);
    }
    job_args.pair("-mllvm", "-machine-sink-split=0", ARCHITECTURE);
}
