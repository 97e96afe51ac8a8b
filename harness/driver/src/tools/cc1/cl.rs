//! clang-cl's options that have no GCC spelling.

use options::{Arg, Opt as O};
use plan::{ArgList, DefaultRule, Origin};
use release::Behavior;
use triple::Arch;

use super::Cc1Context;
use super::step::Step::*;
use super::step::{Step, run};

const STEPS: &[Step] = &[
    Topic(add_runtime_library_args),
    Topic(add_show_includes),
    ToggleAs(O::_SLASH_GR_, O::_SLASH_GR, "-fno-rtti-data"),
    When(|cc1| !cc1.triple.is_nvptx(), &[Topic(add_buffer_security_args)]),
    Topic(add_exceptions_args),
    Rename(O::_SLASH_EP, &["-E", "-P"]),
    ToggleAs(O::_SLASH_Zc_dllexportInlines_, O::_SLASH_Zc_dllexportInlines, "-fno-dllexport-inlines"),
    ToggleAs(O::_SLASH_Zc_wchar_t_, O::_SLASH_Zc_wchar_t, "-fno-wchar"),
    Topic(add_kernel_args),
    Topic(add_vector_length_args),
    Topic(add_member_pointers_args),
    Last(&[O::regcall4]),
    Topic(add_calling_convention_args),
    Rename(O::_SLASH_Gregcall4, &["-regcall4"]),
    Last(&[O::vtordisp_mode_EQ]),
    When(
        |cc1| !cc1.args.has(O::fdiagnostics_format_EQ),
        &[Always("-fdiagnostics-format", DefaultRule::ClMode), Always("msvc", DefaultRule::ClMode)],
    ),
    Rename(O::_SLASH_kernel, &["-fms-kernel"]),
    Topic(add_unwind_version_args),
    Topic(add_guards_args),
    Topic(|cc1, job_args| {
        cc1.args
            .all(O::_SLASH_funcoverride)
            .for_each(|arg| job_args.push(format!("-loader-replaceable-function={}", arg.value()), arg))
    }),
];

pub fn add_cl_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    run(STEPS, cc1, job_args);
    if cc1.config.has(Behavior::ClReproducibleDateMacros) {
        add_reproducibility_args(cc1, job_args);
    }
}

fn add_reproducibility_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    if let Some(arg) = args.last(O::_SLASH_experimental_deterministic) {
        if args.has(O::mincremental_linker_compatible) {
            cc1.diagnostics.report_not_allowed_with("/experimental:deterministic", "/Brepro-");
        }
        job_args.extend(["-Wdate-time", "-mno-incremental-linker-compatible"], arg);
    }
    let is_default = cc1.triple.is_windows_msvc() || cc1.triple.is_uefi();
    let incremental = args.flag(O::mincremental_linker_compatible, O::mno_incremental_linker_compatible, is_default);
    match args.enabled(O::_SLASH_d1nodatetime, O::_SLASH_d1nodatetime_) {
        Some(arg) => job_args.push("-init-datetime-macros=undefined", arg),
        None => job_args.push_if("-init-datetime-macros=literalone", incremental.off()),
    }
}

pub fn add_runtime_library_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let debug_dll = args.has(O::_SLASH_LDd);
    let by_flag = args
        .last(O::_SLASH_M_Group)
        .map(|arg| (arg.is([O::_SLASH_MD, O::_SLASH_MDd]), arg.is([O::_SLASH_MDd, O::_SLASH_MTd])));
    let by_name = args
        .value(O::fms_runtime_lib_EQ)
        .map(|name| (matches!(name, "dll" | "dll_dbg"), matches!(name, "static_dbg" | "dll_dbg")));
    let (shared, debug) = by_name.or(by_flag).unwrap_or((false, debug_dll));
    let origin = cc1.context.get_origin([O::_SLASH_M_Group, O::fms_runtime_lib_EQ], DefaultRule::MsvcStaticRuntime);
    job_args.push_if("-D_DEBUG", (debug || debug_dll).then_some(origin));
    job_args.extend(["-D_MT", if shared { "-D_DLL" } else { "-flto-visibility-public-std" }], origin);
    match args.last(O::fms_omit_default_lib) {
        Some(arg) => job_args.push("-D_VC_NODEFAULTLIB", arg),
        None => {
            job_args.push(
                format!("--dependent-lib={}{}", if shared { "msvcrt" } else { "libcmt" }, if debug { "d" } else { "" }),
                origin,
            );
            job_args.push("--dependent-lib=oldnames", origin);
        }
    }
    job_args.push_if("--dependent-lib=softintrin", cc1.triple.is_arm64ec().then_some(DefaultRule::Architecture));
}

fn add_show_includes(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last([O::_SLASH_showIncludes, O::_SLASH_showIncludes_user]) {
        job_args.push("--show-includes", arg);
        job_args.push_if("-sys-header-deps", Some(arg).filter(|arg| arg.is(O::_SLASH_showIncludes)));
    }
}

fn add_buffer_security_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(origin) = cc1.args.flag(O::_SLASH_GS, O::_SLASH_GS_, true).on() {
        job_args.pair("-stack-protector", "2", origin);
    }
}

#[derive(Default)]
struct Exceptions {
    synchronous: Option<Origin>,
    asynchronous: Option<Origin>,
    c_never_throws: Option<Origin>,
}

fn read_exceptions(cc1: &Cc1Context) -> Exceptions {
    let mut model = Exceptions::default();
    for arg in cc1.args.all(O::_SLASH_EH) {
        let mut letters = arg.value().chars().peekable();
        while let Some(letter) = letters.next() {
            let on = letters.next_if_eq(&'-').is_none().then(|| arg.origin());
            match letter {
                'a' if on.is_some() && !cc1.triple.is_windows_msvc() => {
                    cc1.diagnostics.report_unused("/EHa");
                    model.asynchronous = None;
                }
                'a' => (model.asynchronous, model.synchronous) = (on, model.synchronous.filter(|_| on.is_none())),
                's' => (model.synchronous, model.asynchronous) = (on, model.asynchronous.filter(|_| on.is_none())),
                'c' => model.c_never_throws = on,
                _ => {
                    cc1.diagnostics.report_invalid_value("/EH", arg.value());
                    break;
                }
            }
        }
    }
    if !cc1.args.has(O::_SLASH_EH) {
        model.synchronous = cc1.args.enabled(O::_SLASH_GX, O::_SLASH_GX_).map(Arg::origin);
        model.c_never_throws = model.synchronous;
    }
    if cc1.args.has(O::_SLASH_kernel) { Exceptions::default() } else { model }
}

fn add_exceptions_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (model, cxx) = (read_exceptions(cc1), cc1.kind().is_cxx());
    let any = model.synchronous.or(model.asynchronous).filter(|_| !cc1.triple.is_nvptx());
    job_args.push_if("-fcxx-exceptions", any.filter(|_| cxx));
    job_args.push_if("-fexceptions", any);
    job_args.push_if("-fasync-exceptions", any.and(model.asynchronous));
    job_args.push_if("-fexternc-nounwind", model.synchronous.and(model.c_never_throws).filter(|_| cxx));
}

fn add_kernel_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::_SLASH_kernel) else { return };
    for name in
        cc1.args.values(O::_SLASH_arch).into_iter().filter(|&name| name != "IA32" || cc1.triple.arch() != Arch::X86)
    {
        cc1.diagnostics.report_not_allowed_with(format!("/arch:{name}"), "/kernel");
    }
    job_args.push("-fno-rtti", arg);
    if cc1.args.enabled(O::_SLASH_GR, O::_SLASH_GR_).is_some() {
        cc1.diagnostics.report_not_allowed_with("/GR", "/kernel");
    }
}

fn add_vector_length_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, architecture) = (cc1.args, cc1.args.value(O::_SLASH_arch).unwrap_or_default());
    let (wide, avx10) =
        (matches!(architecture, "AVX512F" | "AVX512" | "AVX10.1" | "AVX10.2"), architecture.starts_with("AVX10."));
    match args.last([O::_SLASH_vlen, O::_SLASH_vlen_EQ_256, O::_SLASH_vlen_EQ_512]) {
        Some(arg) if arg.is(O::_SLASH_vlen_EQ_512) && wide => job_args.push("-mprefer-vector-width=512", arg),
        Some(arg) if arg.is(O::_SLASH_vlen_EQ_256) && wide => job_args.push("-mprefer-vector-width=256", arg),
        Some(arg)
            if arg.is(O::_SLASH_vlen) || (arg.is(O::_SLASH_vlen_EQ_256) && matches!(architecture, "AVX" | "AVX2")) => {}
        Some(arg) => {
            let fallback = if cc1.triple.arch() == Arch::X86 { "IA32" } else { "SSE2" };
            let architecture = if architecture.is_empty() { fallback } else { architecture };
            cc1.diagnostics.warn(
                options::Warning::OptionIgnored,
                format!("invalid argument '{}' not allowed with '/arch:{architecture}'", arg.opt().spelling()),
            );
        }
        None => job_args.push_if("-mprefer-vector-width=256", args.peek(O::_SLASH_arch).filter(|_| avx10)),
    }
    let has_default_length = !args.peek_has([O::_SLASH_vlen, O::_SLASH_vlen_EQ_256, O::_SLASH_vlen_EQ_512]);
    if let Some(arg) = args
        .peek(O::_SLASH_arch)
        .filter(|_| avx10 && has_default_length && cc1.config.has(Behavior::ClAvx10AddsFeatures))
    {
        let features = std::iter::once("-amx-tile").chain((architecture == "AVX10.2").then_some("+avx10.2"));
        features.for_each(|feature| job_args.pair("-target-feature", feature, arg));
    }
}

fn add_member_pointers_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let (general, best) = (args.last(O::_SLASH_vmg), args.last(O::_SLASH_vmb));
    let Some(general) = general else { return };
    best.inspect(|best| cc1.diagnostics.report_not_allowed_with(general, best));
    let [single, multiple, virtual_bases] = [O::_SLASH_vms, O::_SLASH_vmm, O::_SLASH_vmv].map(|opt| args.last(opt));
    if let (Some(first), Some(second)) = (single.or(multiple), virtual_bases.or(multiple))
        && !first.same(second)
    {
        cc1.diagnostics.report_not_allowed_with(first, second);
    }
    let inheritance = if single.is_some() {
        "single"
    } else if multiple.is_some() {
        "multiple"
    } else {
        "virtual"
    };
    job_args.push(format!("-fms-memptr-rep={inheritance}"), general);
}

fn add_calling_convention_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last([O::_SLASH_Gd, O::_SLASH_Gr, O::_SLASH_Gz, O::_SLASH_Gv, O::_SLASH_Gregcall]) else {
        return;
    };
    let (name, supported) = match arg.opt() {
        O::_SLASH_Gd => ("cdecl", !cc1.triple.is_nvptx()),
        O::_SLASH_Gr => ("fastcall", cc1.triple.arch() == Arch::X86),
        O::_SLASH_Gz => ("stdcall", cc1.triple.arch() == Arch::X86),
        O::_SLASH_Gv => ("vectorcall", cc1.triple.is_x86()),
        _ => ("regcall", cc1.triple.is_x86()),
    };
    job_args.extend(supported.then(|| format!("-fdefault-calling-conv={name}")), arg);
}

fn add_unwind_version_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let prefix = if cc1.config.has(Behavior::WinUnwindOptionRenamed) {
        "-fwinx64-eh-unwind=v2-"
    } else {
        "-fwinx64-eh-unwindv2="
    };
    match cc1.args.last(O::_SLASH_d2epilogunwindrequirev2) {
        Some(arg) => job_args.push(format!("{prefix}required"), arg),
        None => job_args.push_if(format!("{prefix}best-effort"), cc1.args.last(O::_SLASH_d2epilogunwind)),
    }
}

fn add_guards_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let mut last_guard = None;
    for arg in cc1.args.all(O::_SLASH_guard) {
        match arg.value().to_ascii_lowercase().as_str() {
            "cf" | "cf,nochecks" if cc1.config.has(Behavior::ClMergesGuardOptions) => last_guard = Some(arg),
            "cf" => job_args.push("-cfguard", arg),
            "cf,nochecks" => job_args.push("-cfguard-no-checks", arg),
            "ehcont" => job_args.push("-ehcontguard", arg),
            "cf-" | "ehcont-" => {}
            _ => cc1.diagnostics.report_invalid_value(arg.spelling(), arg.value()),
        }
    }
    let omits_checks =
        cc1.args.has(O::_SLASH_d2guardnochecks) || last_guard.is_some_and(|arg| arg.value().contains(','));
    job_args.push_if(if omits_checks { "-cfguard-no-checks" } else { "-cfguard" }, last_guard);
    match cc1.args.last(O::_SLASH_d2guardcfgdispatch_) {
        Some(arg) => job_args.push("-fwin-cfg-mechanism=check", arg),
        None => job_args.push_if("-fwin-cfg-mechanism=dispatch", cc1.args.last(O::_SLASH_d2guardcfgdispatch)),
    }
}
