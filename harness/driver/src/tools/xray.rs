//! XRay function tracing.

use options::{Arg, Opt as O, number};
use plan::ArgList;
use triple::{Arch, Triple};

use crate::toolchain::ToolchainContext;

const MODES: [&str; 2] = ["xray-basic", "xray-fdr"];
/// The events that can be instrumented, in the order in which cc1 is given them.
const EVENTS: [&str; 4] = ["function-entry", "function-exit", "custom", "typed"];

/// The logging modes to link, sorted.
pub fn get_modes<'a>(context: &ToolchainContext<'a>) -> Vec<&'a str> {
    let named = context.args.values(O::fxray_modes);
    let mut modes = if named.is_empty() { MODES.to_vec() } else { Vec::new() };
    for mode in named.into_iter().flat_map(|list| list.split(',')).filter(|mode| !mode.is_empty()) {
        match mode {
            "none" => modes.clear(),
            "all" => modes.extend(MODES),
            other => modes.push(other),
        }
    }
    modes.sort_unstable();
    modes.dedup();
    modes
}

fn is_supported(triple: &Triple) -> bool {
    match triple.arch() {
        Arch::X86_64 | Arch::AArch64 => triple.is_elf() || triple.is_macos(),
        Arch::Arm
        | Arch::Hexagon
        | Arch::Ppc64Le
        | Arch::LoongArch64
        | Arch::SystemZ
        | Arch::RiscV32
        | Arch::RiscV64 => triple.is_elf(),
        _ => triple.is_mips() && triple.is_elf(),
    }
}

/// What the command asks XRay for.
pub struct Request<'a> {
    pub origin: &'a Arg,
    events: [bool; 4],
    /// The lists of functions that exist.
    lists: Vec<&'a Arg>,
}

/// Every job that asks reports the errors again.
pub fn check_value<'a>(context: &ToolchainContext<'a>) -> Option<Request<'a>> {
    let (args, triple) = (context.args, context.triple);
    let origin = args.enabled(O::fxray_instrument, O::fno_xray_instrument)?;
    if !is_supported(triple) {
        context.diagnostics.report_unsupported_for_target(origin.spelling(), triple);
    }
    if args.enabled(O::fxray_shared, O::fno_xray_shared).is_some() {
        if !matches!(triple.arch(), Arch::AArch64 | Arch::X86_64) {
            context.diagnostics.report_unsupported_for_target("-fxray-shared", triple);
        }
        if crate::tools::pic::get_position(context).level == 0 {
            context.diagnostics.error("option '-fxray-shared' cannot be specified without '-fPIC'");
        }
    }
    if let Some(arg) = args.last(O::fpatchable_function_entry_EQ) {
        context.diagnostics.report_not_allowed_with(origin.spelling(), arg.spelling());
    }
    args.claim([O::fxray_link_deps, O::fno_xray_link_deps]);
    Some(Request { origin, events: get_events(context), lists: get_lists(context) })
}

pub fn add_xray_args(context: &ToolchainContext, job_args: &mut ArgList) {
    let (args, Some(Request { origin, events, lists })) = (context.args, check_value(context)) else { return };
    origin.render(job_args);
    args.render_enabled(O::fxray_always_emit_customevents, O::fno_xray_always_emit_customevents, job_args);
    args.render_enabled(O::fxray_always_emit_typedevents, O::fno_xray_always_emit_typedevents, job_args);
    args.render_enabled(O::fxray_ignore_loops, O::fno_xray_ignore_loops, job_args);
    args.render_enabled(O::fno_xray_function_index, O::fxray_function_index, job_args);
    args.render_enabled(O::fxray_shared, O::fno_xray_shared, job_args);
    add_numbers_args(context, job_args);
    lists.iter().for_each(|arg| arg.render(job_args));
    lists.iter().for_each(|&arg| job_args.push(format!("-fdepfile-entry={}", arg.value()), arg));
    job_args.extend(get_modes(context).into_iter().map(|mode| format!("-fxray-modes={mode}")), origin);
    let bundle = match events {
        [true, true, true, true] => "all".to_owned(),
        [false, false, false, false] => "none".to_owned(),
        _ => {
            let names = EVENTS.iter().zip(events).filter(|(_, on)| *on).map(|(name, _)| *name);
            names.collect::<String>().replace("function-entryfunction-exit", "function")
        }
    };
    job_args.push(format!("-fxray-instrumentation-bundle={bundle}"), origin);
}

fn get_events(context: &ToolchainContext) -> [bool; 4] {
    let lists = context.args.values(O::fxray_instrumentation_bundle);
    let mut events = [lists.is_empty(); 4];
    for list in lists {
        for name in list.split(',').filter(|name| !name.is_empty()) {
            match (name, EVENTS.iter().position(|event| *event == name)) {
                // Only "all" turns written events on.
                (_, Some(index)) if name != "typed" => events[index] = true,
                ("function", _) => events[..2].fill(true),
                ("all", _) => events.fill(true),
                ("none", _) => {
                    events.fill(false);
                    break;
                }
                _ => context.diagnostics.report_invalid_value("-fxray-instrumentation-bundle=", name),
            }
        }
    }
    events
}

fn add_numbers_args(context: &ToolchainContext, job_args: &mut ArgList) {
    let mut pass = |opt, allowed: std::ops::RangeInclusive<i32>, default: Option<i32>| {
        let arg = context.args.last(opt)?;
        let as_written = number::any_radix::<i32>(arg.value());
        let value = as_written.filter(|value| allowed.contains(value));
        if value.is_none() {
            context.diagnostics.report_invalid_value(arg, arg.value());
        }
        // A group that does not exist is passed on all the same.
        if (if opt == O::fxray_selected_function_group { as_written } else { value })
            .is_some_and(|value| Some(value) != default)
        {
            arg.render(job_args);
        }
        value
    };
    pass(O::fxray_instruction_threshold_EQ, 0..=i32::MAX, None);
    let groups = pass(O::fxray_function_groups, 1..=i32::MAX, Some(1));
    pass(O::fxray_selected_function_group, 0..=groups.unwrap_or(1) - 1, Some(0));
}

fn get_lists<'a>(context: &ToolchainContext<'a>) -> Vec<&'a Arg> {
    let lists = [O::fxray_always_instrument, O::fxray_never_instrument, O::fxray_attr_list];
    let (present, missing): (Vec<&Arg>, Vec<&Arg>) = lists
        .into_iter()
        .flat_map(|opt| context.args.all(opt))
        .partition(|arg| context.config.host.exists(arg.value()));
    missing.iter().for_each(|arg| context.diagnostics.report_no_such_file(arg.value()));
    present
}
