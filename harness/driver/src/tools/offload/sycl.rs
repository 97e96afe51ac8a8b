//! SYCL: C++ that is compiled for the host and for SPIR-V.

use options::{Arg, Args, Opt as O};
use triple::Triple;

use crate::toolchain::ToolchainContext;
use crate::types::file_type::{FileType, Language};
use crate::types::offload::OffloadMode;

/// The device's triple, which is as wide as the host's.
pub fn triple(context: &ToolchainContext) -> String {
    format!("spirv{}-unknown-unknown", if context.triple.is_64_bit() { 64 } else { 32 })
}

/// Instrumentation that the device does without.
const HOST_ONLY: [O; 20] = [
    O::fsanitize_EQ,
    O::fcf_protection_EQ,
    O::fprofile_generate,
    O::fprofile_generate_EQ,
    O::fno_profile_generate,
    O::ftest_coverage,
    O::fno_test_coverage,
    O::fcoverage_mapping,
    O::fno_coverage_mapping,
    O::coverage,
    O::fprofile_instr_generate,
    O::fprofile_instr_generate_EQ,
    O::fno_profile_instr_generate,
    O::fprofile_arcs,
    O::fno_profile_arcs,
    O::fcreate_profile,
    O::fprofile_instr_use,
    O::fprofile_instr_use_EQ,
    O::fcs_profile_generate,
    O::fcs_profile_generate_EQ,
];

pub fn warn_of_host_options(context: &ToolchainContext, device: &Triple) {
    HOST_ONLY
        .into_iter()
        .filter_map(|opt| context.args.last(opt))
        .for_each(|arg| context.diagnostics.report_ignored_for_target(arg, device));
}

/// `of_host` is what the host made of the `as_written` arguments, if anything. The address sanitizer alone is let through.
pub fn get_device_arguments(as_written: &Args, of_host: Option<Args>) -> Args {
    let is_address = |arg: &Arg| arg.is(O::fsanitize_EQ) && arg.values() == ["address"];
    let Some(of_host) = of_host else {
        let copies = |arg: &Arg| if is_address(arg) { 2 } else { usize::from(!arg.is(HOST_ONLY)) };
        return as_written.iter().flat_map(|arg| vec![arg.clone(); copies(arg)]).collect();
    };
    let only_address = of_host.peek_all(O::fsanitize_EQ).all(is_address);
    of_host.iter().filter(|arg| !arg.is(HOST_ONLY) || (only_address && is_address(arg))).cloned().collect()
}

/// Reports what cannot go with SYCL.
pub fn check(context: &ToolchainContext, input_types: &[FileType]) {
    for arg in [O::static_libstdcxx, O::ffreestanding].into_iter().filter_map(|opt| context.args.last(opt)) {
        context.diagnostics.report_not_allowed_with(arg.spelling(), "-fsycl");
    }
    context.args.claim(O::no_offload_arch_EQ);
    if context.args.peek_has([O::offload_arch_EQ, O::no_offload_new_driver, O::foffload_lto_EQ])
        || input_types
            .iter()
            .any(|kind| kind.language().is_some_and(|local| !matches!(local, Language::C | Language::Cxx)))
    {
        context.refuse("SYCL with other languages, devices or ways of linking");
    }
    if OffloadMode::from_args(context.args) == OffloadMode::Device && input_types.iter().any(|kind| !kind.is_source()) {
        context.refuse("the linker's inputs in a SYCL compile for the device alone");
    }
}
