//! The MSVC compatibility version that the command line requests.

use options::{Opt as O, number};
use triple::Version;

use crate::toolchain::ToolchainContext;

/// The release that `-fmsc-version` or `-fms-compatibility-version` names; empty if neither does.
pub fn get_requested_version(context: &ToolchainContext, report: bool) -> Version {
    let (arg, version) = match (context.args.last(O::fmsc_version), context.args.last(O::fms_compatibility_version)) {
        (None, None) => return Version::default(),
        (Some(first), Some(second)) => {
            if report {
                context.diagnostics.report_not_allowed_with(first, second);
            }
            return Version::default();
        }
        (None, Some(arg)) => (arg, Version::parse(arg.value())),
        (Some(arg), None) => (arg, number::decimal(arg.value()).map(split_version)),
    };
    if version.is_none() && report {
        context.diagnostics.report_invalid_value(arg, arg.value());
    }
    version.unwrap_or_default()
}

/// `_MSC_VER` or `_MSC_FULL_VER` as a version.
fn split_version(number: u32) -> Version {
    match number {
        0..100 => Version::major(number),
        100..10000 => Version::new(number / 100, number % 100),
        _ => {
            let scale = 10_u32.pow(number.ilog10() - 3);
            Version::full(number / scale / 100, number / scale % 100, number % scale)
        }
    }
}
