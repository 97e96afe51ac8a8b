//! The paths of module interfaces and precompiled headers, which are both outputs and cc1 arguments.

use crate::toolchain::ToolchainContext;
use crate::types::path;
use options::Opt as O;
/// Where the interface of the C++ module in `source` is written.
pub fn get_module_output_path(context: &ToolchainContext, source: &str) -> String {
    match context.args.value(O::fmodule_output_EQ) {
        Some(path) => path.to_owned(),
        None => {
            let named = context.args.value(O::o).filter(|_| context.args.has(O::c));
            path::with_extension(
                &named.map_or_else(|| context.config.make_absolute(path::file_name(source)), str::to_owned),
                "pcm",
            )
        }
    }
}

/// The precompiled header that `/Yc` writes and `/Yu` reads.
pub fn get_cl_precompiled_header(context: &ToolchainContext, base: &str) -> String {
    match context.args.value(O::_SLASH_Fp) {
        Some(name) if path::extension(name).is_empty() => format!("{name}.pch"),
        Some(name) => name.to_owned(),
        None => path::with_extension(
            context.args.value(O::_SLASH_Yc).filter(|name| !name.is_empty()).unwrap_or(base),
            "pch",
        ),
    }
}
