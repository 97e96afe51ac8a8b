//! Reports the arguments that nothing read.

use std::collections::HashSet;

use options::{Kind, Opt as O, Property};

use crate::toolchain::{Command, ToolchainContext};

pub fn report(context: &ToolchainContext, commands: &[Command], has_actions: bool) {
    // An option for another target is an error even where unused ones go unmentioned.
    let quiet = context.args.has(O::Qunused_arguments) || context.diagnostics.has_errors();
    context.args.claim([O::fdriver_only, O::_HASH_HASH_HASH, O::driver_mode, O::rsp_quoting]);
    let unclaimed: Vec<_> =
        context.args.iter().filter(|arg| !arg.is_claimed() && !arg.opt().has(Property::NeverUnused)).collect();
    if unclaimed.is_empty() {
        return;
    }
    let claimed_flags: HashSet<O> = context
        .args
        .options()
        .filter(|arg| arg.is_claimed() && arg.opt().kind() == Kind::Flag)
        .map(|arg| arg.opt())
        .collect();
    // Build systems hand an assembler the compiler's flags, so there they are only unused.
    let strict = has_actions && !commands.iter().any(|command| command.tool.is_generic_assembler());
    for arg in unclaimed {
        if claimed_flags.contains(&arg.opt()) || (context.config.is_cl() && arg.is(O::UNKNOWN)) {
            continue;
        }
        if strict && arg.opt().has(Property::TargetSpecific) && !arg.is_target_specific_ignored() {
            context.diagnostics.report_unsupported_for_target(arg.spelling(), &context.config.triple_as_written);
        } else if !quiet {
            context.diagnostics.report_unused(arg);
        }
    }
}
