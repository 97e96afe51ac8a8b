//! The command line in the normal form that `multilib.yaml` is matched against.

use options::{Arg, Opt as O};

use crate::toolchain::ToolchainContext;
use crate::tools::codegen_flags::get_no_rtti_origin;
use crate::tools::pic::{self, Relocation};
use crate::types::file_type::FileType;

/// Sorted, as `-print-multi-flags-experimental` prints them.
pub fn get_multilib_flags(context: &ToolchainContext) -> Vec<String> {
    let effective = context.compute_effective_triple(FileType::Nothing);
    let context = context.with_effective(&effective);
    let mut flags = context.target().get_multilib_flags();
    flags.push(format!("--target={}", context.effective));
    flags.extend(context.args.all(O::fmultilib_flag).map(Arg::to_string));
    if context.triple.is_riscv() && context.config.has(release::Behavior::MultilibYamlEverywhere) {
        let shadow_call_stack = const { crate::types::sanitizers::Sanitizers::of("shadow-call-stack") };
        let is_shadowed = crate::tools::sanitizer::SanitizerArgs::parse(&context).has(shadow_call_stack);
        let protection = context.args.peek(O::fcf_protection_EQ).map_or("none", Arg::value);
        flags.push(format!("-f{}sanitize=shadow-call-stack", if is_shadowed { "" } else { "no-" }));
        flags.push(format!("-fcf-protection={protection}"));
        flags.extend(
            context
                .args
                .peek(O::mcf_branch_label_scheme_EQ)
                .filter(|_| matches!(protection, "branch" | "full"))
                .map(Arg::to_string),
        );
    }
    let position = pic::get_position(&context);
    let exceptions = context.args.flag(O::fexceptions, O::fno_exceptions, true).value;
    let mut switches = vec![("rtti", get_no_rtti_origin(&context).is_none()), ("exceptions", exceptions)];
    if context.triple.is_arm_or_thumb() {
        switches.push(("ropi", matches!(position.relocation, Relocation::Embedded { read_only: true, .. })));
        switches.push(("rwpi", matches!(position.relocation, Relocation::Embedded { read_write: true, .. })));
    }
    flags.extend(switches.into_iter().map(|(name, on)| format!("-f{}{name}", if on { "" } else { "no-" })));
    flags.push(String::from(match (position.relocation, position.level, position.pie) {
        (Relocation::Pic, 2, true) => "-fPIE",
        (Relocation::Pic, 2, false) => "-fPIC",
        (Relocation::Pic, _, true) => "-fpie",
        (Relocation::Pic, _, false) => "-fpic",
        _ => "-fno-pic",
    }));
    if context.triple.is_arm_or_thumb() || context.triple.is_aarch64() {
        let size = context.args.last(O::O_Group).filter(|arg| arg.is(O::O) && arg.value().starts_with(['s', 'z']));
        flags.extend(size.map(|arg| format!("-O{}", &arg.value()[..1])));
    }
    flags.sort();
    flags.dedup();
    flags
}
