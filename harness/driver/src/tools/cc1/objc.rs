//! Objective-C: its runtime, and the features that depend on which one it is.

use options::{Opt as O, Warning};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::{Arch, Version};

use super::Cc1Context;
use crate::types::file_type::FileType;
use crate::types::objc_runtime::ObjCFamily::*;
use crate::types::objc_runtime::ObjCRuntime;

/// When rewriting to C++, whether for the non-fragile ABI.
fn get_rewrite_abi(cc1: &Cc1Context) -> Option<bool> {
    matches!(cc1.job.output.kind, FileType::RewrittenObjC | FileType::RewrittenLegacyObjC)
        .then_some(cc1.job.output.kind == FileType::RewrittenObjC)
}

fn is_nonfragile_abi(cc1: &Cc1Context) -> bool {
    let check = |opt, known: &[&str]| {
        let value = cc1.args.value(opt)?;
        if !known.contains(&value) {
            cc1.diagnostics.report_clang_unsupported(value);
        }
        Some(value)
    };
    if let Some(version) = check(O::fobjc_abi_version_EQ, &["1", "2", "3"]) {
        return matches!(version, "2" | "3");
    }
    let default = get_rewrite_abi(cc1).unwrap_or(cc1.toolchain.base().defaults.objc_nonfragile_abi);
    let nonfragile = cc1.args.flag(O::fobjc_nonfragile_abi, O::fno_objc_nonfragile_abi, default).value;
    if nonfragile {
        check(O::fobjc_nonfragile_abi_version_EQ, &["1", "2"]);
    }
    nonfragile
}

fn get_runtime(cc1: &Cc1Context, job_args: &mut ArgList) -> ObjCRuntime {
    const CHOICES: [O; 3] = [O::fnext_runtime, O::fgnu_runtime, O::fobjc_runtime_EQ];
    let chosen = cc1.args.last(CHOICES);
    if let Some(arg) = chosen.filter(|arg| arg.is(O::fobjc_runtime_EQ)) {
        let runtime = ObjCRuntime::parse(arg.value()).unwrap_or_else(|| {
            cc1.diagnostics.error(format!("unknown or ill-formed Objective-C runtime '{}'", arg.value()));
            ObjCRuntime::new(MacOs)
        });
        if runtime.family == GnuStep && runtime.version.major >= 2 && !cc1.triple.is_elf() && !cc1.triple.is_coff() {
            let major = runtime.version.major;
            cc1.diagnostics
                .error(format!("GNUstep Objective-C runtime version {major} incompatible with target binary format"));
        }
        arg.render(job_args);
        return runtime;
    }
    let nonfragile = is_nonfragile_abi(cc1);
    let runtime = match (chosen.map(|arg| arg.is(O::fnext_runtime)), get_rewrite_abi(cc1)) {
        (None, Some(nonfragile)) => ObjCRuntime::new(if nonfragile { MacOs } else { FragileMacOs }),
        (Some(true), _) if !cc1.triple.is_darwin() => ObjCRuntime::new(MacOs),
        (None | Some(true), _) => cc1.toolchain.get_objc_runtime(nonfragile),
        (Some(false), _) if nonfragile => ObjCRuntime { family: GnuStep, version: Version::new(2, 0) },
        (Some(false), _) => ObjCRuntime::new(Gcc),
    };
    if cc1.job.inputs.iter().any(|input| input.kind.is_objc()) {
        job_args.push(format!("-fobjc-runtime={runtime}"), cc1.context.get_origin(CHOICES, DefaultRule::ObjcRuntime));
    }
    runtime
}

pub(super) fn add_objc_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, objc, arch) = (cc1.args, cc1.kind().is_objc(), cc1.triple.arch());
    let runtime = *cc1.objc_runtime.get_or_init(|| get_runtime(cc1, job_args));
    if runtime.is_nonfragile() {
        let legacy =
            args.flag(O::fobjc_legacy_dispatch, O::fno_objc_legacy_dispatch, runtime.dispatches_the_old_way(arch));
        let method = if cc1.toolchain.mixes_objc_dispatch() {
            "-fobjc-dispatch-method=mixed"
        } else {
            "-fobjc-dispatch-method=non-legacy"
        };
        job_args.push_if(method, legacy.off());
    }
    match args.enabled(O::fobjc_direct_precondition_thunk, O::fno_objc_direct_precondition_thunk) {
        Some(arg) if runtime.is_next() => arg.render(job_args),
        Some(arg) => {
            cc1.diagnostics.warn(
                Warning::OptionIgnored,
                format!("ignoring '{arg}' option as it is not currently supported for runtime '{runtime}'"),
            );
        }
        None => {}
    }
    if objc {
        args.render_enabled(O::fobjc_msgsend_selector_stubs, O::fno_objc_msgsend_selector_stubs, job_args);
        args.render_enabled(O::fobjc_msgsend_class_selector_stubs, O::fno_objc_msgsend_class_selector_stubs, job_args);
    }
    if arch == Arch::X86 && cc1.triple.is_macos() && runtime.family == FragileMacOs {
        job_args.push("-fobjc-subscripting-legacy-runtime", DefaultRule::ObjcRuntime);
    }
    add_reference_counting_args(cc1, job_args);
    if objc {
        args.render_enabled(
            O::fno_objc_convert_messages_to_runtime_calls,
            O::fobjc_convert_messages_to_runtime_calls,
            job_args,
        );
    }
    job_args.push_if("-fno-objc-infer-related-result-type", get_rewrite_abi(cc1).map(|_| DefaultRule::OutputKind));
    match objc.then(|| args.last([O::fobjc_weak, O::fno_objc_weak])).flatten() {
        Some(arg) if runtime.has_native_arc() => arg.render(job_args),
        Some(arg) if arg.is(O::fobjc_weak) => {
            cc1.diagnostics.error("-fobjc-weak is not supported on the current deployment target")
        }
        _ => {}
    }
    args.render_last(O::fobjc_disable_direct_methods_for_testing, job_args);
    if objc && cc1.config.has(Behavior::ObjcConstantLiterals) {
        let mut is_enabled = runtime.has_constant_literal_classes();
        for [positive, negative] in [
            [O::fobjc_constant_literals, O::fno_objc_constant_literals],
            [O::fconstant_nsnumber_literals, O::fno_constant_nsnumber_literals],
            [O::fconstant_nsarray_literals, O::fno_constant_nsarray_literals],
            [O::fconstant_nsdictionary_literals, O::fno_constant_nsdictionary_literals],
        ] {
            let origin = args.flag(positive, negative, true).on();
            is_enabled &= origin.is_some() || positive != O::fobjc_constant_literals;
            job_args.push_if(positive.spelling(), origin.filter(|_| is_enabled));
        }
    }
    if objc {
        let encode = args.flag(
            O::fobjc_encode_cxx_class_template_spec,
            O::fno_objc_encode_cxx_class_template_spec,
            !runtime.is_next(),
        );
        job_args.push_if("-fobjc-encode-cxx-class-template-spec", encode.on());
    }
}

fn add_reference_counting_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, cxx) = (cc1.args, cc1.kind().is_cxx());
    if let Some(arg) = args.enabled(O::fobjc_arc, O::fno_objc_arc) {
        cc1.toolchain.check_objc_arc(cc1.context);
        arg.render(job_args);
        if cxx && cc1.kind().is_objc() {
            job_args.push(format!("-fobjc-arc-cxxlib={}", cc1.toolchain.get_cxx_library(cc1.context).name()), arg);
        }
        job_args
            .push_if("-fobjc-arc-exceptions", args.flag(O::fobjc_arc_exceptions, O::fno_objc_arc_exceptions, cxx).on());
    }
    if args.has(O::fno_objc_arc) {
        args.claim([O::fobjc_arc_exceptions, O::fno_objc_arc_exceptions]);
    }
}

pub(super) fn uses_exception_tables(cc1: &Cc1Context) -> bool {
    let modern =
        || !cc1.triple.is_macos_before(Version::new(10, 5)) && matches!(cc1.triple.arch(), Arch::X86_64 | Arch::Arm);
    cc1.objc_runtime.get().is_some_and(|runtime| runtime.is_nonfragile() || (cc1.triple.is_macos() && modern()))
}

pub(super) fn add_core_foundation_abi_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::fcf_runtime_abi_EQ) else { return };
    if !matches!(arg.value(), "standalone" | "objc" | "swift" | "swift-5.0" | "swift-4.2" | "swift-4.1") {
        let known = "'objc', 'standalone', 'swift', 'swift-5.0', 'swift-4.2', 'swift-4.1'";
        return cc1
            .diagnostics
            .error(format!("invalid CoreFoundation Runtime ABI '{}'; must be one of {known}", arg.value()));
    }
    arg.render(job_args);
}

pub(super) fn add_constant_strings_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let off = cc1.args.enabled(O::fno_constant_cfstrings, O::fconstant_cfstrings);
    job_args.push_if(
        "-fno-constant-cfstrings",
        off.or_else(|| cc1.args.enabled(O::mno_constant_cfstrings, O::mconstant_cfstrings)),
    );
}
