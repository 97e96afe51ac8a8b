//! The target's own arguments: triple, processor, calling convention, code model.

use options::{Arg, Opt as O, Warning};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use target::Tool;
use triple::Arch;

use super::Cc1Context;
use crate::toolchain::ToolchainContext;
use crate::tools::cc1::systems::get_ptx_feature;
use crate::tools::pic::Relocation;
use crate::types::defaults::RuntimeLibrary;

pub fn add_triple_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    job_args.pair("-triple", cc1.effective.to_string(), cc1.context.get_triple_origin());
}

pub fn check_windows_arm(cc1: &Cc1Context, _: &mut ArgList) {
    let triple = cc1.effective;
    if triple.is_windows() && matches!(triple.arch(), Arch::Arm | Arch::Thumb) {
        let version = triple.arch_name().get(if triple.arch() == Arch::Arm { 4.. } else { 6.. }).unwrap_or_default();
        let digits = version.split(|character: char| !character.is_ascii_digit()).next().unwrap_or_default();
        if digits.parse::<u32>().is_ok_and(|version| version >= 7) {
            return;
        }
        cc1.diagnostics.error(format!(
            "the target architecture '{}' is not supported by the target '{triple}'",
            triple.arch_name()
        ));
    }
}

pub fn add_quadword_atomics_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::mabi_EQ_quadword_atomics) {
        if !cc1.effective.is_aix() || cc1.effective.is_ppc32() {
            cc1.diagnostics.report_unsupported_for_target(arg.spelling(), cc1.triple);
        }
        arg.render(job_args);
    }
    if let Some(arg) = cc1.args.last(O::mlong_double_128).filter(|_| cc1.effective.is_aix()) {
        cc1.diagnostics.report_unsupported_for_target(arg.spelling(), cc1.triple);
    }
}

pub fn add_calling_convention_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, triple) = (cc1.args, cc1.triple);
    for (ids, supported) in [
        ([O::maix_struct_return, O::msvr4_struct_return], triple.is_ppc32()),
        ([O::fpcc_struct_return, O::freg_struct_return], triple.arch() == Arch::X86),
    ] {
        match args.last(ids) {
            Some(arg) if supported => arg.render(job_args),
            Some(arg) => cc1.diagnostics.report_unsupported_for_target(arg.spelling(), triple),
            None => {}
        }
    }
    let convention =
        if triple.arch() == Arch::M68k { "-fdefault-calling-conv=rtdcall" } else { "-fdefault-calling-conv=stdcall" };
    job_args.push_if(convention, args.enabled(O::mrtd, O::mno_rtd));
}

pub fn add_scalar_types_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, triple) = (cc1.args, cc1.effective);
    if let Some(arg) = args.last(O::fextend_args_EQ) {
        match arg.value() {
            _ if !triple.is_x86() => cc1.diagnostics.report_unsupported_for_target(arg.opt().name(), triple),
            "64" => arg.render(job_args),
            "32" => {}
            other => cc1.diagnostics.report_invalid_argument_to(arg, other),
        }
    }
    let long_double = args
        .last(O::LongDouble_Group)
        .map(|arg| (arg, triple.is_x86() || (triple.is_ppc() && !arg.is(O::mlong_double_80))));
    for (arg, supported) in
        args.last(O::mdouble_EQ).map(|arg| (arg, triple.arch() == Arch::Avr)).into_iter().chain(long_double)
    {
        if supported { arg.render(job_args) } else { cc1.diagnostics.report_unsupported_for_target(arg, triple) }
    }
}

pub fn add_layout_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let args = cc1.args;
    match args.last([O::mms_bitfields, O::mno_ms_bitfields]) {
        Some(arg) if arg.is(O::mms_bitfields) => job_args.push("-fms-layout-compatibility=microsoft", arg),
        Some(arg) => job_args.push("-fms-layout-compatibility=itanium", arg),
        None => {}
    }
    if cc1.effective.is_cygwin_or_mingw() {
        args.render_enabled(O::fno_auto_import, O::fauto_import, job_args);
    }
    job_args.push_if(
        "-fms-volatile",
        args.flag(O::fms_volatile, O::fno_ms_volatile, cc1.effective.is_x86() && cc1.is_msvc()).on(),
    );
}

/// cc1's name for the code model, or `None` if the target does not have it.
fn get_code_model_name<'a>(cc1: &Cc1Context, arg: &'a Arg) -> Option<&'a str> {
    let (triple, model) = (cc1.effective, arg.value());
    let position_independent = cc1.position().relocation != Relocation::Static;
    match model {
        _ if triple.is_gpu() => Some(model),
        "medium" if triple.is_aix() => Some("large"),
        "tiny" | "small" | "large"
            if triple.is_aarch64() && triple.is_64_bit() && triple.environment() != triple::Environment::GnuIlp32 =>
        {
            if model == "large" && !triple.is_macho() && position_independent {
                cc1.diagnostics.report_only_allowed_with(arg, "-fno-pic");
            }
            Some(model)
        }
        "normal" if triple.is_loongarch() => Some("small"),
        "extreme" if triple.is_loongarch() => {
            if cc1.args.peek_flag(O::fplt, O::fno_plt, false).value {
                cc1.diagnostics.report_not_allowed_with(arg, "-fplt");
            }
            Some("large")
        }
        "large" if triple.is_riscv() => {
            if position_independent {
                cc1.diagnostics.report_not_allowed_with(arg, "-fpic");
            }
            triple.is_riscv64().then_some(model)
        }
        "small" | "medlow" if triple.is_riscv() || triple.arch() == Arch::SparcV9 => Some("small"),
        "medium" | "medany" if triple.is_riscv() => Some("medium"),
        "medmid" if triple.arch() == Arch::SparcV9 => Some("medium"),
        "medany" if triple.arch() == Arch::SparcV9 => Some("large"),
        "medium" if triple.is_loongarch() => Some(model),
        "small" | "medium" | "large"
            if triple.is_ppc64() || triple.is_aix() || matches!(triple.arch(), Arch::SparcV9 | Arch::Lanai) =>
        {
            Some(model)
        }
        "small" | "kernel" | "medium" | "large" if triple.arch() == Arch::X86_64 => Some(model),
        _ => None,
    }
}

pub fn add_code_model_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let (args, triple) = (cc1.args, cc1.effective);
    let requested = args.last(O::mcmodel_EQ);
    if let Some(arg) = requested {
        match get_code_model_name(cc1, arg) {
            Some(name) => job_args.push(format!("-mcmodel={name}"), arg),
            None => cc1.diagnostics.report_unsupported_argument_for_target(arg, arg.value(), triple),
        }
    }
    if triple.arch() != Arch::X86_64 {
        return;
    }
    match (args.last(O::mlarge_data_threshold_EQ), requested.filter(|arg| matches!(arg.value(), "medium" | "large"))) {
        (Some(arg), Some(_)) => arg.render(job_args),
        (Some(arg), None) => {
            cc1.diagnostics.warn(
                Warning::UnusedCommandLineArgument,
                format!("'{}' only applies to medium and large code models", arg.opt().name()),
            );
        }
        (None, Some(arg)) => job_args.push(
            if arg.value() == "medium" { "-mlarge-data-threshold=65536" } else { "-mlarge-data-threshold=0" },
            arg,
        ),
        (None, None) => {}
    }
}

pub fn uses_tls_descriptors(context: &ToolchainContext) -> bool {
    let triple = context.effective;
    let Some(arg) = context.args.last(O::mtls_dialect_EQ) else { return triple.has_default_tlsdesc() };
    let dialects = if triple.is_loongarch() || triple.is_riscv() { ["desc", "trad"] } else { ["gnu2", "gnu"] };
    if !triple.is_elf() || !(triple.is_loongarch() || triple.is_riscv() || triple.is_x86()) {
        context.diagnostics.report_unsupported_for_target(arg.spelling(), triple);
        return false;
    } else if !dialects.contains(&arg.value()) {
        context.diagnostics.report_unsupported_argument_for_target(arg, arg.value(), triple);
    }
    arg.value() == dialects[0]
}

pub fn add_thread_local_storage_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::mtls_size_EQ) {
        if !cc1.effective.is_aarch64() || !cc1.effective.is_elf() {
            cc1.diagnostics.report_unsupported_for_target(arg.opt().name(), cc1.effective);
        }
        if !matches!(arg.value(), "12" | "24" | "32" | "48") {
            cc1.diagnostics.report_invalid_integer(arg.opt().name(), arg.value());
        }
        arg.render(job_args);
    }
    if uses_tls_descriptors(cc1.context) {
        job_args.push("-enable-tlsdesc", cc1.context.get_origin(O::mtls_dialect_EQ, DefaultRule::ThreadModel));
    }
}

pub fn add_processor_name_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(cpu) = cc1.context.target().get_cpu(Tool::Compiler) {
        job_args.pair("-target-cpu", cpu.value, cpu.origin);
    }
}

pub fn add_features_args(context: &ToolchainContext, job_args: &mut ArgList) {
    context.target().add_features(Tool::Compiler, "-target-feature", job_args);
    if let Some(feature) = context.effective.is_nvptx().then(|| get_ptx_feature(context)).flatten() {
        job_args.pair("-target-feature", feature, DefaultRule::CudaInstallation);
    }
}

pub fn add_architecture_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let target = cc1.context.target();
    add_features_args(cc1.context, job_args);
    let is_static = || crate::tools::pic::get_position(cc1.context).relocation == Relocation::Static;
    target.add_compiler_args(&target::Compilation { cl_mode: cc1.config.is_cl(), is_static: &is_static }, job_args);
    if cc1.triple.is_zos() && cc1.config.has(Behavior::ZosDefaults) {
        if target.get_float_abi().is_some_and(|abi| abi.value == target::FloatAbi::Soft) {
            cc1.diagnostics.report_unsupported_for_target("-msoft-float", cc1.triple);
        }
        cc1.args.render_last([O::mzos_ppa1_name, O::mno_zos_ppa1_name], job_args);
    }
}

pub fn add_target_abi_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(abi) =
        cc1.context.target().get_abi().filter(|_| cc1.triple.is_arm_or_thumb() || cc1.triple.is_aarch64())
    {
        job_args.pair("-target-abi", abi.value, abi.origin);
    }
}

pub fn add_emulated_tls_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    job_args.push_if(
        "-femulated-tls",
        cc1.args.flag(O::femulated_tls, O::fno_emulated_tls, cc1.effective.has_default_emulated_tls()).on(),
    );
}

pub fn add_restrict_it_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last([O::mrestrict_it, O::mno_restrict_it]) {
        job_args.pair("-mllvm", if arg.is(O::mrestrict_it) { "-arm-restrict-it" } else { "-arm-default-it" }, arg);
    }
}

pub fn add_gpu_atomics_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if cc1.effective.is_amdgpu()
        || (cc1.config.has(Behavior::UnifiedAmdGpuToolchain) && super::offload::is_amd_gpu(cc1.effective))
    {
        cc1.args.render_enabled(O::munsafe_fp_atomics, O::mno_unsafe_fp_atomics, job_args);
        cc1.args.render_enabled(O::mno_amdgpu_ieee, O::mamdgpu_ieee, job_args);
    }
}

pub fn add_outlined_atomics_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let triple = cc1.effective;
    match cc1.args.last([O::moutline_atomics, O::mno_outline_atomics]) {
        Some(arg) if !triple.is_aarch64() => {
            cc1.diagnostics.warn(
                Warning::OptionIgnored,
                format!("'{}' does not support '{arg}'; flag ignored", triple.arch_name()),
            );
        }
        Some(arg) => job_args.pair(
            "-target-feature",
            if arg.is(O::moutline_atomics) { "+outline-atomics" } else { "-outline-atomics" },
            arg,
        ),
        None if triple.is_aarch64() && cc1.toolchain.outlines_atomics(cc1.context) => {
            job_args.pair("-target-feature", "+outline-atomics", DefaultRule::RuntimeLibrary);
        }
        None => {}
    }
    let unsupported = || {
        (triple.is_android() && triple.is_android_before(23))
            || cc1.toolchain.get_runtime_library(cc1.context) != RuntimeLibrary::CompilerRt
    };
    if triple.is_aarch64() && (cc1.args.has(O::mno_fmv) || unsupported()) {
        job_args.pair("-target-feature", "-fmv", cc1.context.get_origin(O::mno_fmv, DefaultRule::RuntimeLibrary));
    }
}
