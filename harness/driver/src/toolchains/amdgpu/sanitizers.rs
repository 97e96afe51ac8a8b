//! Of the sanitizers, a GPU has only the address sanitizer, and only if it can retry a failed access.

use options::{Arg, Opt as O, Warning};
use target::amdgpu::TargetId;

use crate::toolchain::ToolchainContext;
use crate::types::sanitizer_kinds;
use crate::types::sanitizers::Sanitizers;

/// What the device with target ID `id` gets in place of `arg`.
pub fn filter(context: &ToolchainContext, arg: &Arg, id: &str) -> Option<Arg> {
    // What was asked of the device by name is an error, not a flag to ignore.
    let report = |what: String, how: String| match arg.base().is([O::Xarch_device, O::Xarch__]) {
        true => context.diagnostics.error(format!("{what} {}", how.replace("as it is", "is"))),
        false => context.diagnostics.warn(Warning::OptionIgnored, format!("ignoring {what} {how}")),
    };
    let unsupported =
        |what: String| report(what, format!("option as it is not currently supported for target '{}'", context.triple));
    if arg.is(O::fsan_cov_Group) {
        unsupported(format!("'{arg}'"));
    }
    if !arg.is(O::fsanitize_EQ) {
        return Some(arg.clone());
    }
    let (kept, others): (Vec<&String>, Vec<&String>) = arg
        .values()
        .iter()
        .partition(|value| Sanitizers::named(value).is_some_and(|(set, _)| set == sanitizer_kinds::ADDRESS));
    if kept.is_empty() {
        unsupported(format!("'{arg}'"));
        return None;
    }
    others.iter().for_each(|value| unsupported(format!("'{value}' in '{arg}'")));

    if !TargetId::parse(context.config.release(), context.triple.arch(), id).is_some_and(|id| id.has_xnack()) {
        let how = "as it is not currently supported there. Use it with an offload arch containing 'xnack+' instead";
        report(format!("'{arg}'"), format!("option for offload arch '{id}' {how}"));
        return None;
    }
    Some(arg.derive(O::fsanitize_EQ, kept))
}
