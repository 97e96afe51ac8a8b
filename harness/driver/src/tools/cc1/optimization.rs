//! The optimization level, and what follows from it.

use options::{Args, Opt as O, Warning, number};
use plan::{ArgList, WithOrigin};
use release::Behavior;
use triple::Os;

use super::Cc1Context;
use crate::tools::codegen_flags;

pub fn add_level_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    match cc1.args.last(O::O_Group) {
        Some(arg) if arg.is(O::O4) => {
            job_args.push("-O3", arg);
            cc1.diagnostics.warn(Warning::Deprecated, "-O4 is equivalent to -O3");
        }
        Some(arg) => arg.render(job_args),
        None => {}
    }
}

/// A toggle that the optimization level also turns on, if it comes later.
fn get_toggle_with_level(args: &Args, [yes, no]: [O; 2], level: Option<O>, default: bool) -> WithOrigin<bool> {
    match args.last([yes, no, level.unwrap_or(yes)]) {
        Some(arg) => WithOrigin::new(!arg.is(no), arg),
        None => args.flag(yes, no, default),
    }
}

pub fn add_aliasing_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let fast = codegen_flags::get_ofast_arg(cc1.args).map(|_| O::Ofast);
    if cc1.config.has(Behavior::OfastAlwaysWarns) && cc1.args.has(O::Ofast) {
        let text = "argument '-Ofast' is deprecated; use '-O3' to enable only conforming optimizations, or consult the documentation for the same behavior";
        cc1.diagnostics.warn(Warning::DeprecatedOfast, text);
    } else if fast.is_some() {
        let text = "argument '-Ofast' is deprecated; use '-O3 -ffast-math' for the same behavior, or '-O3' to enable \
                    only conforming optimizations";
        cc1.diagnostics.warn(Warning::DeprecatedOfast, text);
    }
    let default = cc1.toolchain.base().defaults.strict_aliasing && !cc1.is_msvc() && cc1.triple.os() != Os::Uefi;
    job_args.push_if(
        "-relaxed-aliasing",
        get_toggle_with_level(cc1.args, [O::fstrict_aliasing, O::fno_strict_aliasing], fast, default).off(),
    );
    job_args.push_if("-no-pointer-tbaa", cc1.args.enabled(O::fno_pointer_tbaa, O::fpointer_tbaa));
}

pub fn add_bool_load_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last([O::fstrict_bool, O::fno_strict_bool, O::fno_strict_bool_EQ]) else {
        let kernel = cc1.kernel().filter(|_| cc1.config.has(Behavior::KernelTruncatesBool));
        return job_args.push_if("-load-bool-from-mem=truncate", kernel);
    };
    let mode = match (arg.opt(), arg.value()) {
        (O::fstrict_bool, _) => "strict",
        (O::fno_strict_bool, _) => "nonstrict",
        (_, mode @ ("truncate" | "nonzero")) => mode,
        (_, invalid) => {
            cc1.diagnostics.report_invalid_value(arg, invalid);
            ""
        }
    };
    job_args.push(format!("-load-bool-from-mem={mode}"), arg);
}

/// `default_wrap` is the origin of an MSVC compatibility mode, in which integers wrap by default.
pub fn add_overflow_args(cc1: &Cc1Context, default_wrap: Option<plan::Origin>, job_args: &mut ArgList) {
    let integers = cc1.args.last([O::fstrict_overflow, O::fno_strict_overflow, O::fwrapv, O::fno_wrapv]);
    match integers {
        Some(arg) if arg.is([O::fno_strict_overflow, O::fwrapv]) => job_args.push("-fwrapv", arg),
        Some(arg) => job_args.push_if("-fno-wrapv", default_wrap.map(|_| arg)),
        None => job_args.push_if("-fwrapv", default_wrap),
    }
    let pointers =
        cc1.args.last([O::fstrict_overflow, O::fno_strict_overflow, O::fwrapv_pointer, O::fno_wrapv_pointer]);
    job_args.push_if("-fwrapv-pointer", pointers.filter(|arg| arg.is([O::fno_strict_overflow, O::fwrapv_pointer])));
}

pub fn add_inlining_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let last = cc1.args.last([O::finline, O::fno_inline]);
    let functions = [O::finline_functions, O::finline_hint_functions, O::fno_inline_functions];
    cc1.args.claim(functions);
    match last {
        Some(arg) if arg.is(O::finline) => {}
        Some(arg) => arg.render(job_args),
        None => cc1.args.render_last(functions, job_args),
    }
}

pub fn add_vectorizers_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let level_enables = |at_minimum_size: bool| {
        args.last(O::O_Group).is_some_and(|arg| match (arg.opt(), arg.value()) {
            (O::O4 | O::Ofast, _) | (O::O, "s") => true,
            (O::O, "z") => at_minimum_size,
            (O::O, level) => number::decimal::<u32>(level).is_some_and(|level| level > 1),
            _ => false,
        })
    };
    for (pair, argument, at_minimum_size) in [
        ([O::fvectorize, O::fno_vectorize], "-vectorize-loops", false),
        ([O::fslp_vectorize, O::fno_slp_vectorize], "-vectorize-slp", true),
    ] {
        let default = level_enables(at_minimum_size);
        let by_level = args.peek(O::O_Group).filter(|_| !args.peek_has(pair)).map(options::Arg::origin);
        job_args.push_if(argument, args.flag(pair[0], pair[1], default).on().map(|origin| by_level.unwrap_or(origin)));
    }
    match args.last(O::mprefer_vector_width_EQ) {
        Some(arg) if arg.value() != "none" && number::decimal::<u32>(arg.value()).is_none() => {
            cc1.diagnostics.report_invalid_value(arg.opt().name(), arg.value());
        }
        Some(arg) => arg.render(job_args),
        None => {}
    }
}
