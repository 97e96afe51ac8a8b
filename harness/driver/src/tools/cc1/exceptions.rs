//! Exceptions and the tables that unwind the stack.

use options::Opt as O;
use plan::{ArgList, DefaultRule, Origin};
use release::Behavior;
use triple::{Arch, Os};

use super::{Cc1Context, language, objc};
use crate::types::defaults::{ExceptionModel, UnwindTables};

pub fn add_unwind_tables_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let hosted = language::is_freestanding(cc1).is_none();
    let sanitized = cc1.sanitizers().needs_unwind_tables();
    let default = cc1.toolchain.get_unwind_tables(cc1.context);
    let asynchronous = hosted && (default == UnwindTables::Asynchronous || sanitized);
    let asynchronous = cc1.args.flag(O::fasynchronous_unwind_tables, O::fno_asynchronous_unwind_tables, asynchronous);
    let synchronous =
        cc1.args.flag(O::funwind_tables, O::fno_unwind_tables, hosted && default == UnwindTables::Synchronous);
    match asynchronous.on() {
        Some(origin) => job_args.push("-funwind-tables=2", origin),
        None => job_args.push_if("-funwind-tables=1", synchronous.on()),
    }
    cc1.describes_frames.set(asynchronous.value || synchronous.value);
}

pub fn add_exceptions_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.kernel().is_some() && !cc1.config.is_cl() {
        cc1.args.claim([O::fobjc_exceptions, O::fno_objc_exceptions, O::fcxx_exceptions, O::fno_cxx_exceptions]);
        cc1.args.claim([O::fasync_exceptions, O::fno_async_exceptions]);
    } else if !cc1.config.is_cl() {
        let needed = get_languages(cc1, job_args);
        cc1.args.render_last(O::fignore_exceptions, job_args);
        cc1.args.render_enabled(O::fassume_nothrow_exception_dtor, O::fno_assume_nothrow_exception_dtor, job_args);
        job_args.push_if("-fexceptions", needed);
        cc1.describes_frames.update(|before| before || needed.is_some());
    }
    add_model_args(cc1, job_args);
}

/// Turns on each language's exceptions, and returns why exception tables are needed, if they are.
fn get_languages(cc1: &Cc1Context, job_args: &mut ArgList) -> Option<Origin> {
    let (args, triple) = (cc1.args, cc1.triple);
    let mut needed = args.flag(O::fexceptions, O::fno_exceptions, false).on();
    if triple.is_windows_msvc()
        && let Some(arg) = args.enabled(O::fasync_exceptions, O::fno_async_exceptions)
    {
        arg.render(job_args);
        needed = Some(arg.origin());
    }
    if let Some(origin) =
        cc1.kind().is_objc().then(|| args.flag(O::fobjc_exceptions, O::fno_objc_exceptions, true).on()).flatten()
    {
        job_args.push("-fobjc-exceptions", origin);
        needed = needed.or(objc::uses_exception_tables(cc1).then_some(origin));
    }
    if cc1.kind().is_cxx() {
        let default = triple.arch() != Arch::XCore
            && !triple.is_ps()
            && triple.os() != Os::DriverKit
            && !(triple.is_gpu()
                && cc1.job.offload_kind.device().is_none()
                && cc1.config.has(Behavior::GpuDisablesExceptions));
        let enabled = match args.last([O::fcxx_exceptions, O::fno_cxx_exceptions, O::fexceptions, O::fno_exceptions]) {
            Some(arg) => arg.is([O::fcxx_exceptions, O::fexceptions]).then(|| arg.origin()),
            None => default.then_some(Origin::Default(DefaultRule::FlagDefault)),
        };
        job_args.push_if("-fcxx-exceptions", enabled);
        needed = enabled.or(needed);
    }
    needed
}

fn add_model_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    const MODELS: [O; 4] = [O::fsjlj_exceptions, O::fseh_exceptions, O::fdwarf_exceptions, O::fwasm_exceptions];
    let name = match cc1.args.last(MODELS) {
        Some(arg) => arg.opt().name()[1..].trim_end_matches("-exceptions"),
        None => match cc1.toolchain.get_exception_model(cc1.context) {
            Some(ExceptionModel::Dwarf) => "dwarf",
            Some(ExceptionModel::SjLj) => "sjlj",
            Some(ExceptionModel::Seh) => "seh",
            None => return,
        },
    };
    job_args.push(format!("-exception-model={name}"), cc1.context.get_origin(MODELS, DefaultRule::ExceptionModel));
}

pub fn add_windows_unwind_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if !cc1.config.has(Behavior::WinUnwindOptionRenamed) {
        cc1.args.render_last(O::winx64_eh_unwindv2, job_args);
    } else if let Some(arg) = cc1.args.last(O::winx64_eh_unwind_EQ) {
        arg.render(job_args);
    } else if let Some(arg) = cc1.args.last(O::winx64_eh_unwindv2) {
        match arg.value() {
            mode @ ("best-effort" | "required") => job_args.push(format!("-fwinx64-eh-unwind=v2-{mode}"), arg),
            "disabled" => {}
            invalid => cc1.diagnostics.report_invalid_value(arg, invalid),
        }
    }
}

pub fn add_frame_directives_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let default = (cc1.effective.is_elf() || cc1.effective.is_macho()) && cc1.describes_frames.get();
    job_args.push_if("-fdwarf2-cfi-asm", cc1.args.flag(O::fdwarf2_cfi_asm, O::fno_dwarf2_cfi_asm, default).on());
}
