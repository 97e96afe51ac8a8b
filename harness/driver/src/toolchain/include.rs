//! The ways in which a toolchain adds a directory to cc1's search for headers.

use options::Opt as O;
use plan::{ArgList, DefaultRule};

use crate::toolchain::ToolchainContext;
use crate::types::path;

const SYSTEM: DefaultRule = DefaultRule::SystemHeaders;

pub fn add_system_args(job_args: &mut ArgList, directory: String) {
    job_args.pair("-internal-isystem", directory, SYSTEM);
}

/// A directory whose headers are taken to be inside `extern "C"`.
pub fn add_extern_c_args(job_args: &mut ArgList, directory: String) {
    job_args.pair("-internal-externc-isystem", directory, SYSTEM);
}

pub fn add_system_if_present(context: &ToolchainContext, job_args: &mut ArgList, directory: String) -> bool {
    add_if_present(context, job_args, "-internal-isystem", directory)
}

/// libstdc++'s headers, on a system that keeps no directory for the target among them.
pub fn add_libstdcxx_if_present(context: &ToolchainContext, job_args: &mut ArgList, directory: String) {
    if add_system_if_present(context, job_args, directory.clone()) {
        add_system_args(job_args, directory + "/backward");
    }
}

pub fn add_extern_c_if_present(context: &ToolchainContext, job_args: &mut ArgList, directory: String) -> bool {
    add_if_present(context, job_args, "-internal-externc-isystem", directory)
}

fn add_if_present(context: &ToolchainContext, job_args: &mut ArgList, option: &'static str, directory: String) -> bool {
    let present = context.config.host.exists(&directory);
    if present {
        let origin = context.driver.record_probe(&directory);
        job_args.pair(option, directory, origin);
    }
    present
}

/// The compiler's own headers, unless `-nobuiltininc` is given.
pub fn add_builtin_args(context: &ToolchainContext, job_args: &mut ArgList) {
    if !context.args.has(O::nobuiltininc) {
        job_args.pair(
            "-internal-isystem",
            path::join([&context.config.resource_dir, "include"]),
            DefaultRule::BuiltinHeaders,
        );
    }
}

/// PowerPC's versions of x86's intrinsics.
pub fn add_powerpc_wrappers(context: &ToolchainContext, job_args: &mut ArgList) {
    if context.triple.is_ppc()
        && (context.triple.is_linux() || context.triple.is_freebsd())
        && !context.args.has([O::nostdinc, O::nobuiltininc])
    {
        add_system_args(job_args, path::join([&context.config.resource_dir, "include/ppc_wrappers"]));
    }
}

/// How most systems begin: nothing under `-nostdinc`, then the compiler's headers. Returns whether to go on.
pub fn start(context: &ToolchainContext, job_args: &mut ArgList) -> bool {
    if context.args.has(O::nostdinc) {
        return false;
    }
    add_builtin_args(context, job_args);
    !context.args.has(O::nostdlibinc)
}

/// The installation's headers for this target, if it has any.
pub fn for_target(context: &ToolchainContext, job_args: &mut ArgList) {
    if !context.args.has(O::nostdinc) && !context.args.has(O::nostdlibinc) {
        context.get_header_directory().into_iter().for_each(|directory| add_system_args(job_args, directory));
    }
}

pub fn should_include_cxx_headers(context: &ToolchainContext) -> bool {
    !context.args.has([O::nostdinc, O::nostdincxx, O::nostdlibinc])
}

/// The highest `vN` under `include/c++`.
pub fn get_libcxx_version(context: &ToolchainContext, include: &str) -> Option<String> {
    let names = context.config.host.list(&path::join([include, "c++"]));
    let numbered =
        names.into_iter().filter_map(|name| Some((options::number::decimal::<u32>(name.strip_prefix('v')?)?, name)));
    numbered.filter(|(number, _)| *number > 0).max().map(|(_, name)| name)
}

/// The directory in `parent` that is named for the newest release of GCC.
pub fn get_newest_libstdcxx(context: &ToolchainContext, parent: &str) -> Option<String> {
    let versions =
        context.config.host.list(parent).into_iter().filter_map(|name| crate::detect::gcc::GccVersion::parse(&name));
    versions.max_by(|left, right| left.rank().cmp(&right.rank())).map(|newest| path::join([parent, &newest.text]))
}
