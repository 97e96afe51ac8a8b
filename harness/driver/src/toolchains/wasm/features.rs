//! The WebAssembly features that threads, position independence and exceptions need.

use options::{Arg, Opt as O};
use plan::{ArgList, Origin};

use crate::toolchain::ToolchainContext;
use crate::tools::pic::{self, Relocation};

/// A feature as cc1 takes it, then the flags that turn it on and off.
type Feature = (&'static str, O, O);

const MUTABLE_GLOBALS: Feature = ("+mutable-globals", O::mmutable_globals, O::mno_mutable_globals);
const THREADS: &[Feature] = &[
    ("+atomics", O::matomics, O::mno_atomics),
    ("+bulk-memory", O::mbulk_memory, O::mno_bulk_memory),
    MUTABLE_GLOBALS,
    ("+sign-ext", O::msign_ext, O::mno_sign_ext),
];
const EXCEPTIONS: &[Feature] = &[
    ("+exception-handling", O::mexception_handing, O::mno_exception_handing),
    ("+multivalue", O::mmultivalue, O::mno_multivalue),
    ("+reference-types", O::mreference_types, O::mno_reference_types),
];

const EMSCRIPTEN_EXCEPTIONS: &str = "-enable-emscripten-cxx-exceptions";
const EMSCRIPTEN_CATCHERS: &str = "-emscripten-cxx-exceptions-allowed";

pub fn add_implied_args(context: &ToolchainContext, job_args: &mut ArgList) {
    if let Some(origin) = super::get_threads(context) {
        require(context, THREADS, "-pthread", origin, job_args);
    }
    if context.args.enabled(O::mmutable_globals, O::mno_mutable_globals).is_none() {
        let position = pic::get_position(context);
        if position.relocation == Relocation::Pic {
            require(context, &[MUTABLE_GLOBALS], "-fPIC", position.origin, job_args);
        }
    }
    let mut native = context.args.last(O::fwasm_exceptions).inspect(|arg| {
        add_native_exceptions_args(context, "-fwasm-exceptions", arg, job_args);
        job_args.pair("-mllvm", "-wasm-enable-eh", *arg);
    });
    for arg in context.args.peek_all(O::mllvm) {
        if arg.value().starts_with(EMSCRIPTEN_CATCHERS) {
            keep_catchers(context, arg, job_args);
        }
        let switches = ["-wasm-enable-eh", "-wasm-enable-sjlj", "-wasm-use-legacy-eh"];
        if let Some(switch) = switches.into_iter().find(|switch| native.is_none() && arg.value().starts_with(switch)) {
            add_native_exceptions_args(context, switch, arg, job_args);
            native = Some(arg);
        }
    }
}

fn require(context: &ToolchainContext, features: &[Feature], by: &str, origin: Origin, job_args: &mut ArgList) {
    for &(feature, on, off) in features {
        if context.args.enabled(off, on).is_some() {
            context.diagnostics.report_not_allowed_with(by, format!("-mno-{}", &feature[1..]));
        }
        job_args.pair("-target-feature", feature, origin);
    }
}

fn add_native_exceptions_args(context: &ToolchainContext, by: &str, arg: &Arg, job_args: &mut ArgList) {
    require(context, EXCEPTIONS, by, arg.origin(), job_args);
    for other in context.args.peek_all(O::mllvm).map(Arg::value) {
        if [EMSCRIPTEN_EXCEPTIONS, "-enable-emscripten-sjlj", EMSCRIPTEN_CATCHERS].contains(&other) {
            context.diagnostics.report_not_allowed_with(by, other);
        }
    }
    job_args.push("-exception-model=wasm", arg);
}

/// The functions that alone may catch exceptions must not be inlined before the back end sees them.
fn keep_catchers(context: &ToolchainContext, arg: &Arg, job_args: &mut ArgList) {
    if context.args.peek_all(O::mllvm).all(|other| other.value() != EMSCRIPTEN_EXCEPTIONS) {
        context.diagnostics.report_only_allowed_with(
            format!("-mllvm {EMSCRIPTEN_CATCHERS}"),
            format!("-mllvm {EMSCRIPTEN_EXCEPTIONS}"),
        );
    }
    for name in arg.value().split_once('=').unwrap_or_default().1.split(',') {
        job_args.pair("-mllvm", format!("--force-attribute={name}:noinline"), arg);
    }
}
