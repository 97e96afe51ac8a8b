//! Small choices about generated code that need more than a table row.

use options::{Opt as O, Warning, number};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::{Arch, Os};

use super::Cc1Context;
use crate::detect::distribution::Distribution;
use crate::toolchain::ToolchainContext;
use crate::tools::codegen_flags::is_optimizing;
use crate::types::offload::Model;

pub fn add_alignment_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let bytes = |arg: &options::Arg| {
        let value = number::decimal::<u32>(arg.value());
        if value.is_none_or(|value| value > 65536) {
            cc1.diagnostics.report_invalid_integer(arg, arg.value());
        }
        value.unwrap_or(0)
    };
    let functions = cc1.args.last([O::falign_functions, O::falign_functions_EQ, O::fno_align_functions]);
    if let Some(arg) = functions.filter(|arg| arg.is(O::falign_functions_EQ)) {
        let power = bytes(arg).clamp(1, 65536).next_power_of_two().ilog2();
        if power > 0 {
            job_args.pair("-function-alignment", power.to_string(), arg);
        }
    }
    if let Some(arg) = cc1.args.last(O::fpreferred_function_alignment_EQ) {
        let value = bytes(arg);
        if number::decimal::<u32>(arg.value()).is_some_and(|value| value <= 65536 && !value.is_power_of_two()) {
            cc1.diagnostics.error(format!("alignment is not a power of 2 in '{arg}'"));
        }
        job_args.push(format!("-fpreferred-function-alignment={}", value.min(65536)), arg);
    }
    if let Some(arg) = cc1.args.last(O::falign_loops_EQ) {
        match bytes(arg) {
            0 => {}
            65537.. => cc1.context.refuse(&format!("'{arg}'")),
            value => {
                if !value.is_power_of_two() {
                    cc1.diagnostics.error(format!("alignment is not a power of 2 in '{arg}'"));
                }
                job_args.push(format!("-falign-loops={value}"), arg);
            }
        }
    }
}

pub fn add_thread_model_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let requested = cc1.args.last(O::mthread_model);
    if let Some(arg) = requested.filter(|arg| !cc1.context.supports_thread_model(arg.value())) {
        cc1.diagnostics.error(format!("invalid thread model '{}' in '{arg}' for this target", arg.value()));
    }
    let model = requested.map_or("posix", |arg| arg.value());
    if model != "posix" {
        job_args.pair(
            "-mthread-model",
            model.to_owned(),
            cc1.context.get_origin(O::mthread_model, DefaultRule::ThreadModel),
        );
    }
}

pub fn add_vector_library_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::fveclib) else { return };
    let triple = cc1.effective;
    let aarch64 = matches!(triple.arch(), Arch::AArch64 | Arch::AArch64Be);
    let supported = match arg.value() {
        "SVML" | "AMDLIBM" => triple.is_x86(),
        "libmvec" => triple.is_x86() || aarch64,
        "SLEEF" | "ArmPL" => aarch64 || triple.arch() == Arch::RiscV64,
        _ => true,
    };
    if !supported {
        cc1.diagnostics.report_unsupported_for_target(arg.value(), triple.arch_name());
    }
    arg.render(job_args);
}

pub fn add_assembly_output_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, defaults) = (cc1.args, &cc1.toolchain.base().defaults);
    job_args.push_if(
        "-fno-verbose-asm",
        args.flag(O::fverbose_asm, O::fno_verbose_asm, defaults.integrated_assembler || defaults.assembler_forced)
            .off(),
    );
    if let Some(arg) = args.last(O::fbinutils_version_EQ) {
        let (major, minor) = arg.value().split_once('.').unwrap_or((arg.value(), "0"));
        let numbered =
            number::decimal::<u32>(major).is_some_and(|major| major > 0) && number::decimal::<u32>(minor).is_some();
        if numbered || arg.value() == "none" {
            arg.render(job_args)
        } else {
            cc1.diagnostics.report_invalid_argument_to(arg, arg.value())
        }
    }
    if !cc1.context.uses_integrated_assembler() && !defaults.parses_inline_assembly {
        job_args
            .push("-no-integrated-as", cc1.context.get_origin(O::fno_integrated_as, DefaultRule::ExternalAssembler));
    }
}

pub fn add_constructor_aliases_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if !cc1.triple.is_darwin() && !cc1.triple.is_nvptx() {
        job_args.push("-mconstructor-aliases", DefaultRule::ObjectFormat);
    }
}

pub fn add_kernel_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    job_args.push_if("-fforbid-guard-variables", cc1.kernel().filter(|_| cc1.triple.is_darwin()));
}

pub fn add_patchable_entries_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last(O::fpatchable_function_entry_EQ) else { return };
    let triple = cc1.effective;
    let mut parts = arg.value().splitn(3, ',');
    let (size, offset) =
        (parts.next().and_then(number::decimal::<u32>), parts.next().map_or(Some(0), number::decimal::<u32>));
    let powerpc = matches!(triple.arch(), Arch::Ppc | Arch::Ppc64 | Arch::Ppc64Le) && !triple.is_aix();
    match (size, offset) {
        _ if !(triple.is_aarch64()
            || triple.is_loongarch()
            || triple.is_riscv()
            || triple.is_x86()
            || powerpc
            || (triple.is_systemz() && cc1.config.has(Behavior::SystemZPatchableEntries))) =>
        {
            cc1.diagnostics.report_unsupported_for_target(arg, triple);
        }
        _ if arg.value().ends_with(',') => cc1.diagnostics.report_invalid_argument_to(arg, arg.value()),
        (Some(size), Some(offset)) if size < offset => {
            cc1.diagnostics
                .error("the second argument of '-fpatchable-function-entry' must be smaller than the first argument");
        }
        (Some(size), Some(offset)) => {
            job_args.extend(
                [format!("-fpatchable-function-entry={size}"), format!("-fpatchable-function-entry-offset={offset}")],
                arg,
            );
            let section = parts.next().filter(|section| !section.is_empty());
            job_args.extend(section.map(|section| format!("-fpatchable-function-entry-section={section}")), arg);
        }
        _ => cc1.diagnostics.report_invalid_argument_to(arg, arg.value()),
    }
}

pub fn add_secure_hotpatch_list_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    for arg in cc1.args.all(O::fms_secure_hotpatch_functions_list) {
        job_args.extend(arg.values().iter().map(|name| format!("-fms-secure-hotpatch-functions-list={name}")), arg);
    }
}

pub fn add_control_flow_protection_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::fcf_protection_EQ) {
        arg.render(job_args);
        cc1.args.render_last(O::mcf_branch_label_scheme_EQ, job_args);
    } else if cc1.triple.is_openbsd() && cc1.triple.arch() == Arch::X86_64 {
        job_args.extend(["-fcf-protection=branch", "-fno-jump-tables"], DefaultRule::BranchTracking);
    }
}

pub fn add_unique_source_names_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.enabled(O::funique_source_file_names, O::fno_unique_source_file_names) {
        let name = cc1.args.value(O::unique_source_file_identifier_EQ).unwrap_or(&cc1.job.input().base_input);
        job_args.push(format!("-funique-source-file-identifier={name}"), arg);
    }
}

pub fn add_field_protection_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    let abi = [O::fexperimental_pointer_field_protection_abi, O::fno_experimental_pointer_field_protection_abi];
    let attribute = args.enabled(
        O::fexperimental_allow_pointer_field_protection_attr,
        O::fno_experimental_allow_pointer_field_protection_attr,
    );
    job_args.push_if(
        "-fexperimental-allow-pointer-field-protection-attr",
        attribute.or_else(|| args.enabled(abi[0], abi[1])),
    );
    if cc1.job.offload_kind.device_model() != Some(Model::Cuda) {
        args.render_enabled(abi[0], abi[1], job_args);
        args.render_enabled(
            O::fexperimental_pointer_field_protection_tagged,
            O::fno_experimental_pointer_field_protection_tagged,
            job_args,
        );
    }
}

pub fn add_instruction_selector_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let Some(arg) = cc1.args.last([O::fglobal_isel, O::fno_global_isel]) else { return };
    if arg.is(O::fno_global_isel) {
        return job_args.pair("-mllvm", "-global-isel=0", arg);
    }
    job_args.pair("-mllvm", "-global-isel=1", arg);
    let shortfall = if cc1.effective.arch() != Arch::AArch64 {
        format!("for the '{}' architecture is incomplete", cc1.effective.arch_name())
    } else if is_optimizing(cc1.args) {
        "is incomplete for this architecture at the current optimization level".to_owned()
    } else {
        return;
    };
    job_args.pair("-mllvm", "-global-isel-abort=2", arg);
    cc1.diagnostics.warn(Warning::GlobalIsel, format!("-fglobal-isel support {shortfall}"));
}

/// The machine outliner and its shared data, for cc1 or, behind `plugin_prefix`, for the linker's plugin.
pub fn add_outliner_args(context: &ToolchainContext, plugin_prefix: Option<&str>, job_args: &mut ArgList) {
    let (triple, has_more_targets) = (context.effective, context.config.has(Behavior::OutlinerOnMoreTargets));
    if has_more_targets && plugin_prefix.is_none() {
        context.args.render_enabled(O::mno_outline, O::moutline, job_args);
    }
    let mut push = |argument: String, arg| add_back_end_option_args(plugin_prefix, argument, arg, job_args);
    match context.args.last([O::moutline, O::mno_outline]) {
        Some(arg) if arg.is(O::mno_outline) => push("-enable-machine-outliner=never".into(), arg),
        Some(arg)
            if triple.is_arm_or_thumb()
                || triple.is_aarch64()
                || (has_more_targets && (triple.is_riscv() || triple.is_x86())) =>
        {
            push("-enable-machine-outliner".into(), arg)
        }
        Some(_) => {
            context.diagnostics.warn(
                Warning::OptionIgnored,
                format!("'{}' does not support '-moutline'; flag ignored", triple.arch_name()),
            );
        }
        None => {}
    }
    add_shared_code_data_args(context, plugin_prefix, job_args);
}

fn add_back_end_option_args(plugin_prefix: Option<&str>, argument: String, arg: &options::Arg, job_args: &mut ArgList) {
    match plugin_prefix {
        Some(prefix) => job_args.push([prefix, &argument].concat(), arg),
        None => job_args.pair("-mllvm", argument, arg),
    }
}

pub fn add_shared_code_data_args(context: &ToolchainContext, plugin_prefix: Option<&str>, job_args: &mut ArgList) {
    let mut push = |argument: String, arg| add_back_end_option_args(plugin_prefix, argument, arg, job_args);
    let (generate, using) =
        (context.args.last(O::fcodegen_data_generate_EQ), context.args.last(O::fcodegen_data_use_EQ));
    if let (Some(generate), Some(using)) = (generate, using) {
        context.diagnostics.report_not_allowed_with(generate, using);
    }
    if let Some(arg) = generate {
        push("-codegen-data-generate".into(), arg);
    }
    if let Some(arg) = using {
        push(format!("-codegen-data-use-path={}", arg.value()), arg);
    }
}

pub fn add_address_significance_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let triple = cc1.triple;
    // The binary tools of these systems do not cope with the extra section.
    let tolerated = !triple.is_ps4() && triple.os() != Os::NetBsd && triple.arch() != Arch::Ve && !triple.is_android();
    let default = (triple.is_elf() || triple.is_coff())
        && tolerated
        && !(triple.is_linux() && cc1.driver.distribution() == Distribution::Gentoo)
        && cc1.context.uses_integrated_assembler();
    job_args.push_if("-faddrsig", cc1.args.flag(O::faddrsig, O::fno_addrsig, default).on());
}
