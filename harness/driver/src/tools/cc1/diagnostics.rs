//! How cc1 reports, and the flags that the driver accepts only to warn of them.

use options::{Opt as O, Warning, number};
use plan::{ArgList, DefaultRule};
use release::Behavior;

use super::{Cc1Context, stack};

pub fn add_frame_size_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::Wframe_larger_than_EQ) else { return };
    match number::decimal::<u32>(arg.value()) {
        Some(size) => job_args.push(format!("-fwarn-stack-size={size}"), arg),
        None => cc1.diagnostics.report_invalid_argument_to(arg, arg.value()),
    }
}

pub fn add_log_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(file) = &cc1.config.logs.diagnostics {
        job_args.pair("-diagnostic-log-file", file.clone(), plan::Origin::Variable("CC_LOG_DIAGNOSTICS"));
    }
}

pub fn add_crash_directory_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::fcrash_diagnostics_dir) {
        job_args.pair("-mllvm", format!("-crash-diagnostics-dir={}", arg.value()), arg);
    }
}

pub fn check_ignored_flags(cc1: &Cc1Context, _: &mut ArgList) {
    for arg in cc1.args.all(O::clang_ignored_gcc_optimization_f_Group) {
        cc1.diagnostics
            .warn(Warning::IgnoredOptimizationArgument, format!("optimization flag '{arg}' is not supported"));
    }
    for arg in cc1.args.all(O::clang_ignored_legacy_options_Group) {
        cc1.diagnostics.warn(
            Warning::UnusedCommandLineArgument,
            format!("the flag '{arg}' has been deprecated and will be ignored"),
        );
    }
}

/// MSVC's numbers for the warnings that clang also has.
const NUMBERED: [(u32, &str); 5] = [
    (4005, "-Wno-macro-redefined"),
    (4018, "-Wno-sign-compare"),
    (4100, "-Wno-unused-parameter"),
    (4910, "-Wno-dllexport-explicit-instantiation-decl"),
    (4996, "-Wno-deprecated-declarations"),
];

pub fn add_warning_flags(cc1: &Cc1Context, job_args: &mut ArgList) {
    for arg in cc1.args.all([O::W_Group, O::_SLASH_wd]) {
        match arg.is(O::_SLASH_wd).then(|| number::decimal::<u32>(arg.value())) {
            None => arg.render(job_args),
            Some(None) => cc1.diagnostics.report_invalid_integer(arg, arg.value()),
            Some(Some(number)) => job_args.extend(NUMBERED.iter().find(|row| row.0 == number).map(|row| row.1), arg),
        }
    }
}

pub fn add_large_copies_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last([O::Wlarge_by_value_copy_EQ, O::Wlarge_by_value_copy_def]) {
        job_args.push(format!("-Wlarge-by-value-copy={}", arg.values().first().map_or("64", String::as_str)), arg);
    }
}

pub fn add_error_limit_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    match cc1.args.last(O::ferror_limit_EQ) {
        Some(arg) => job_args.pair("-ferror-limit", arg.value().to_owned(), arg),
        None => job_args.pair("-ferror-limit", "19", DefaultRule::ErrorLimit),
    }
}

pub fn add_message_length_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::fmessage_length_EQ) else { return };
    match number::any_radix::<u32>(arg.value()) {
        Some(0) => {}
        Some(columns) => job_args.push(format!("-fmessage-length={columns}"), arg),
        None => cc1.diagnostics.report_invalid_argument_to(arg, arg.value()),
    }
}

fn get_cl_style(cc1: &Cc1Context) -> Option<O> {
    cc1.args
        .last([O::_SLASH_diagnostics_classic, O::_SLASH_diagnostics_column, O::_SLASH_diagnostics_caret])
        .map(|arg| arg.opt())
}

pub fn add_carets_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let default = get_cl_style(cc1).is_none_or(|style| style == O::_SLASH_diagnostics_caret);
    job_args.push_if(
        "-fno-caret-diagnostics",
        cc1.args.flag(O::fcaret_diagnostics, O::fno_caret_diagnostics, default).off(),
    );
}

pub fn add_columns_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let default = get_cl_style(cc1) != Some(O::_SLASH_diagnostics_classic);
    job_args.push_if("-fno-show-column", cc1.args.flag(O::fshow_column, O::fno_show_column, default).off());
}

pub fn format(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::fdiagnostics_format_EQ) else { return };
    job_args.pair("-fdiagnostics-format", arg.value().to_owned(), arg);
    if matches!(arg.value(), "sarif" | "SARIF") {
        cc1.diagnostics.warn(Warning::SarifFormatUnstable, "diagnostic formatting in SARIF mode is currently unstable");
    }
}

pub fn get_color_enabling_arg(cc1: &Cc1Context, job_args: &mut ArgList) {
    cc1.args.claim([O::fcolor_diagnostics, O::fno_color_diagnostics]);
    if let Some(arg) =
        cc1.args.last(O::fdiagnostics_color_EQ).filter(|arg| !matches!(arg.value(), "always" | "never" | "auto"))
    {
        cc1.diagnostics.report_invalid_argument_to(arg, arg.value());
    }
    job_args.push_if(
        "-fcolor-diagnostics",
        crate::config::command_line::get_color_enabling_arg(&cc1.config.command_line.styling),
    );
    if cc1.config.has(Behavior::ColorDisablingIsForwarded) {
        job_args.push_if(
            "-fno-color-diagnostics",
            crate::config::command_line::get_color_disabling_arg(&cc1.config.command_line.styling),
        );
    }
}

pub fn run_final_checks(cc1: &Cc1Context, _: &mut ArgList) {
    let args = cc1.args;
    if let Some(arg) = args.last(O::pg).filter(|_| stack::omits_frame_pointer(cc1) && !args.has(O::mfentry)) {
        cc1.diagnostics.report_not_allowed_with("-fomit-frame-pointer", arg);
    }
    args.claim([
        O::fpch_preprocess,
        O::clang_ignored_f_Group,
        O::clang_ignored_m_Group,
        O::emit_llvm,
        O::fcrash_diagnostics_EQ,
    ]);
}
