//! The optimization and RTTI flags that the compiler, the sanitizers and the linker all read.

use options::{Arg, Args, Opt as O};
use plan::{DefaultRule, Origin};
use triple::Os;

use crate::toolchain::ToolchainContext;

pub fn is_optimizing(args: &Args) -> bool {
    args.last(O::O_Group).is_some_and(|arg| !arg.is(O::O0))
}

/// `-Ofast`, if no other level follows it.
pub fn get_ofast_arg(args: &Args) -> Option<&Arg> {
    args.enabled(O::Ofast, O::O_Group)
}

/// Why run-time type information is off, if it is.
pub fn get_no_rtti_origin(context: &ToolchainContext) -> Option<Origin> {
    match context.config.command_line.args.last([O::mkernel, O::fapple_kext, O::fno_rtti, O::frtti]) {
        Some(arg) => (!arg.is(O::frtti)).then(|| arg.origin()),
        None => (context.triple.is_ps() || context.triple.os() == Os::DriverKit).then_some(DefaultRule::NoRtti.into()),
    }
}

/// Whether `-std=` selects C++20 or later.
pub fn has_cxx20(standard: Option<&Arg>) -> bool {
    let year = standard.and_then(|arg| arg.value().strip_prefix("c++").or(arg.value().strip_prefix("gnu++")));
    matches!(year, Some("2a" | "20" | "2b" | "23" | "2c" | "26" | "latest"))
}
