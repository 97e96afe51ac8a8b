//! Which C++ library, runtime library and unwinder a command selects.

use options::Opt as O;
use plan::{ArgList, DefaultRule};
use release::Behavior;

use crate::toolchain::ToolchainContext;
use crate::types::defaults::{CxxLibrary, RuntimeLibrary, UnwindLibrary};

pub fn get_cxx_library(context: &ToolchainContext) -> CxxLibrary {
    let base = context.toolchain.base();
    *base.cxx_library.get_or_init(|| {
        let Some(arg) = context.args.last(O::stdlib_EQ) else {
            return context.config.profile.cxx_library.unwrap_or(base.defaults.cxx_library);
        };
        let named = if arg.has_value("platform") { None } else { get_cxx_library_among(context, &CxxLibrary::ALL) };
        named.unwrap_or(base.defaults.cxx_library)
    })
}

/// The library that `-stdlib=` names, if it is one of `known`. Any other is rejected, each time that this is asked.
pub fn get_cxx_library_among(context: &ToolchainContext, known: &[CxxLibrary]) -> Option<CxxLibrary> {
    let arg = context.args.last(O::stdlib_EQ)?;
    let named = known.iter().copied().find(|library| library.name() == arg.value());
    if named.is_none() {
        context.diagnostics.error(format!("invalid library name in argument '{arg}'"));
    }
    named
}

pub fn require_libcxx(context: &ToolchainContext) -> CxxLibrary {
    get_cxx_library_among(context, &[CxxLibrary::Libcxx]).unwrap_or(CxxLibrary::Libcxx)
}

pub fn refuse_libstdcxx(context: &ToolchainContext) {
    context.refuse("libstdc++, on which clang stops with a fatal error,");
}

pub fn get_runtime_library(context: &ToolchainContext) -> RuntimeLibrary {
    let base = context.toolchain.base();
    *base.runtime_library.get_or_init(|| {
        let Some(arg) = context.args.last(O::rtlib_EQ) else {
            return context.config.profile.runtime_library.unwrap_or(base.defaults.runtime_library);
        };
        match arg.value() {
            "compiler-rt" => return RuntimeLibrary::CompilerRt,
            "libgcc" => return RuntimeLibrary::Libgcc,
            "platform" => {}
            _ => context.diagnostics.error(format!("invalid runtime library name in argument '{arg}'")),
        }
        base.defaults.runtime_library
    })
}

pub fn get_unwind_library(context: &ToolchainContext) -> UnwindLibrary {
    let base = context.toolchain.base();
    let runtime = || context.toolchain.get_runtime_library(context);
    let platform = || match runtime() {
        RuntimeLibrary::Libgcc => UnwindLibrary::Libgcc,
        RuntimeLibrary::CompilerRt if context.triple.is_android() || context.triple.is_aix() => {
            UnwindLibrary::Libunwind
        }
        RuntimeLibrary::CompilerRt => UnwindLibrary::None,
    };
    *base.unwind_library.get_or_init(|| {
        let Some(arg) = context.args.last(O::unwindlib_EQ) else {
            return context.config.profile.unwind_library.unwrap_or_else(platform);
        };
        match arg.value() {
            "none" => UnwindLibrary::None,
            "platform" | "" => platform(),
            "libgcc" => UnwindLibrary::Libgcc,
            "libunwind" => {
                if runtime() == RuntimeLibrary::Libgcc {
                    context.diagnostics.error("--rtlib=libgcc requires --unwindlib=libgcc");
                }
                UnwindLibrary::Libunwind
            }
            _ => {
                context.diagnostics.error(format!("invalid unwind library name in argument '{arg}'"));
                base.defaults.unwind_library
            }
        }
    })
}

pub fn link_cxx_library(context: &ToolchainContext, job_args: &mut ArgList) {
    link_named(context, context.toolchain.get_cxx_library(context), job_args);
}

pub fn link_kernel_library(job_args: &mut ArgList) {
    job_args.push("-lcc_kext", DefaultRule::KernelExtension);
}

pub fn link_named(context: &ToolchainContext, library: CxxLibrary, job_args: &mut ArgList) {
    let origin = context.get_origin(O::stdlib_EQ, DefaultRule::CxxLibrary);
    match library {
        CxxLibrary::Libcxx => {
            job_args.push("-lc++", origin);
            job_args.push_if("-lc++experimental", context.args.last(O::fexperimental_library));
        }
        CxxLibrary::Libstdcxx => job_args.push("-lstdc++", origin),
    }
}

/// The runtime library of a `platform` that supports only compiler-rt.
pub fn require_compiler_rt(context: &ToolchainContext, platform: &str) -> RuntimeLibrary {
    match context.args.last(O::rtlib_EQ).filter(|arg| arg.value() != "compiler-rt") {
        Some(arg) if context.config.has(Behavior::RtlibPlatformAccepted) => {
            if arg.value() != "platform" {
                context
                    .diagnostics
                    .error(format!("unsupported runtime library '{}' for platform '{platform}'", arg.value()));
            }
            return get_runtime_library(context);
        }
        Some(arg) => context.diagnostics.error(format!("invalid runtime library name in argument '{arg}'")),
        None => {}
    }
    RuntimeLibrary::CompilerRt
}
