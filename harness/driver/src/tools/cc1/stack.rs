//! The stack: frame pointers, protectors, probes and initialization.

use options::{Arg, Opt as O, number};
use plan::{ArgList, DefaultRule};
use release::Behavior;
use triple::{Arch, Environment, Os};

use super::Cc1Context;
use crate::tools::codegen_flags::is_optimizing;
use crate::types::defaults::StackProtector;
use crate::types::path;

fn keeps_frame_pointer_by_default(cc1: &Cc1Context) -> bool {
    let (args, triple) = (cc1.args, cc1.triple);
    let unoptimized = || !is_optimizing(args);
    let optional_everywhere = triple.is_ppc()
        || triple.is_riscv()
        || triple.is_sparc()
        || triple.is_amdgpu()
        || triple.is_loongarch()
        || (triple.is_mips() && cc1.config.has(Behavior::MipsOmitsFramePointer));
    match triple.arch() {
        _ if (args.has(O::pg) && !args.has(O::mfentry)) || triple.is_android() => true,
        Arch::XCore | Arch::Wasm32 | Arch::Wasm64 | Arch::Msp430 => false,
        Arch::Csky | Arch::M68k => unoptimized(),
        _ if optional_everywhere || triple.is_fuchsia() || triple.is_netbsd() => unoptimized(),
        _ if triple.is_linux() || triple.is_hurd() => {
            !(triple.is_arm_or_thumb() || triple.is_mips() || triple.is_systemz() || triple.is_x86()) || unoptimized()
        }
        Arch::X86 if triple.is_windows() => unoptimized(),
        Arch::X86_64 if triple.is_windows() => triple.is_macho(),
        arch if triple.is_windows() => matches!(arch, Arch::Arm | Arch::Thumb),
        _ => {
            let eabi = matches!(triple.environment(), Environment::Eabi | Environment::EabiHf);
            !(triple.is_arm_or_thumb()
                && triple.vendor() == triple::Vendor::Unknown
                && triple.os() == Os::Unknown
                && eabi)
        }
    }
}

fn get_frame_pointer_kind(cc1: &Cc1Context) -> &'static str {
    let (args, triple) = (cc1.args, cc1.triple);
    let arm = triple.is_arm_or_thumb();
    let chain = arm.then(|| args.value(O::mframe_chain)).flatten();
    let default = keeps_frame_pointer_by_default(cc1);
    let kept =
        (arm && triple.is_darwin()) || args.flag(O::fno_omit_frame_pointer, O::fomit_frame_pointer, default).value;
    let leaves_omit = triple.is_aarch64()
        || triple.is_ps()
        || triple.arch() == Arch::Ve
        || (triple.is_android() && !triple.is_arm())
        || (arm && triple.is_macho());
    let in_leaves = args.flag(
        O::mno_omit_leaf_frame_pointer,
        O::momit_leaf_frame_pointer,
        !leaves_omit || (kept && chain == Some("aapcs+leaf")),
    );
    let chained = chain.is_some_and(|chain| chain != "none") || (triple.arch() == Arch::AArch64 && triple.is_windows());
    let reserved = args.flag(O::mreserve_frame_pointer_reg, O::mno_reserve_frame_pointer_reg, chained);
    match (kept, in_leaves.value, reserved.value) {
        (true, true, _) => "-mframe-pointer=all",
        (true, false, true) => "-mframe-pointer=non-leaf",
        (true, false, false) => "-mframe-pointer=non-leaf-no-reserve",
        (false, _, true) => "-mframe-pointer=reserved",
        (false, _, false) => "-mframe-pointer=none",
    }
}

pub fn add_frame_pointer_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let flags = [
        O::fno_omit_frame_pointer,
        O::fomit_frame_pointer,
        O::momit_leaf_frame_pointer,
        O::mno_omit_leaf_frame_pointer,
    ];
    job_args.push(get_frame_pointer_kind(cc1), cc1.context.get_origin(flags, DefaultRule::FramePointer));
}

pub fn omits_frame_pointer(cc1: &Cc1Context) -> bool {
    get_frame_pointer_kind(cc1).ends_with("=none")
}

pub fn add_usage_file(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::fstack_usage) {
        let beside = cc1.args.value(O::o).unwrap_or(path::file_name(&cc1.job.input().base_input));
        job_args.pair("-stack-usage-file", path::with_extension(beside, "su"), arg);
    }
}

pub fn add_zeroed_registers_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::fzero_call_used_regs_EQ) {
        let is_riscv_mode = cc1.config.has(Behavior::RiscvZeroCallUsedRegisters)
            && cc1.effective.is_riscv()
            && (arg.value() == "skip" || arg.value().contains("gpr"));
        if !cc1.effective.is_x86() && !cc1.effective.is_aarch64() && !is_riscv_mode {
            cc1.diagnostics.report_unsupported_for_target(arg, cc1.effective);
        }
        arg.render(job_args);
    }
}

pub fn add_protector_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    const FLAGS: [O; 4] =
        [O::fno_stack_protector, O::fstack_protector, O::fstack_protector_strong, O::fstack_protector_all];
    if cc1.effective.is_nvptx() {
        return;
    }
    let default = cc1.toolchain.get_stack_protector(cc1.kernel().is_some());
    let level = cc1.args.last(FLAGS).map_or(default, |arg| match arg.opt() {
        O::fno_stack_protector => StackProtector::Off,
        _ if cc1.effective.is_bpf() => {
            cc1.diagnostics.report_ignored_for_target(arg.spelling(), cc1.effective);
            default
        }
        O::fstack_protector => default.max(StackProtector::On),
        O::fstack_protector_strong => StackProtector::Strong,
        _ => StackProtector::All,
    });
    if level != StackProtector::Off {
        job_args.pair(
            "-stack-protector",
            (level as u8).to_string(),
            cc1.context.get_origin(FLAGS, DefaultRule::StackProtector),
        );
    }
    for arg in cc1.args.peek_all(O::_param) {
        let Some(size) = arg.value().strip_prefix("ssp-buffer-size=") else { continue };
        arg.claim();
        if level != StackProtector::Off {
            job_args.pair("-stack-protector-buffer-size", size.to_owned(), arg);
        }
    }
}

/// Where the protector's canary is kept. The first error ends the checks.
pub fn add_guard_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    type Check = fn(&Cc1Context, &Arg, &mut ArgList) -> Result<(), String>;
    let triple = cc1.effective;
    let register_based = triple.is_x86() || triple.is_aarch64() || triple.is_riscv() || triple.is_ppc();
    let checks: [(O, bool, Check); 4] = [
        (
            O::mstack_protector_guard_EQ,
            is_guarded_systemz(cc1) || register_based || triple.is_arm_or_thumb(),
            add_guard_kind_args,
        ),
        (O::mstack_protector_guard_offset_EQ, register_based || triple.is_arm_or_thumb(), check_guard_offset),
        (O::mstack_protector_guard_reg_EQ, register_based, check_guard_register),
        (O::mstack_protector_guard_symbol_EQ, true, check_guard_symbol),
    ];
    for (opt, supported, check) in checks.into_iter().filter(|_| !triple.is_nvptx()) {
        let Some(arg) = cc1.args.last(opt) else { continue };
        if !supported {
            cc1.diagnostics.report_unsupported_for_target(arg, triple);
        }
        match check(cc1, arg, job_args) {
            Ok(()) => arg.render(job_args),
            Err(error) => return cc1.diagnostics.error(error),
        }
    }
    if let Some(arg) = cc1.args.peek([O::mstack_protector_guard_value_width_EQ, O::mstackprotector_guard_record]) {
        cc1.context.refuse(&format!("'{arg}'"));
    }
}

fn is_guarded_systemz(cc1: &Cc1Context) -> bool {
    cc1.effective.is_systemz() && cc1.config.has(Behavior::StackGuardOnMoreTargets)
}

fn expect_one_of(arg: &Arg, values: &str) -> Result<(), String> {
    let known = values.is_empty() || values.split(' ').any(|value| value == arg.value());
    if known {
        Ok(())
    } else {
        Err(format!("invalid value '{}' in '{}', expected one of: {values}", arg.value(), arg.opt().name()))
    }
}

fn add_guard_kind_args(cc1: &Cc1Context, arg: &Arg, job_args: &mut ArgList) -> Result<(), String> {
    let triple = cc1.effective;
    let with_offset = triple.is_arm_or_thumb() || triple.is_riscv() || triple.is_ppc();
    expect_one_of(
        arg,
        if triple.is_aarch64() {
            "sysreg global"
        } else if triple.is_zos() && is_guarded_systemz(cc1) {
            "tls"
        } else if is_guarded_systemz(cc1) || triple.is_x86() || with_offset {
            "tls global"
        } else {
            ""
        },
    )?;
    if arg.value() != "tls" {
        return Ok(());
    }
    if with_offset && !cc1.args.has(O::mstack_protector_guard_offset_EQ) {
        return Err(format!("'{arg}' is used without '-mstack-protector-guard-offset', and there is no default"));
    }
    if triple.is_arm_or_thumb() {
        if !cc1.context.target().has_hardware_thread_pointer() {
            return Err(format!(
                "hardware TLS register is not supported for the {} sub-architecture",
                triple.arch_name()
            ));
        }
        if let Some(mode) = cc1.args.last(O::mtp_mode_EQ).filter(|mode| mode.value() != "cp15") {
            return Err(format!("invalid argument '{mode}' not allowed with '{arg}'"));
        }
        job_args.pair("-target-feature", "+read-tp-tpidruro", arg);
    }
    Ok(())
}

fn check_guard_offset(cc1: &Cc1Context, arg: &Arg, _: &mut ArgList) -> Result<(), String> {
    let (name, value) = (arg.opt().name(), arg.value());
    let offset = number::decimal::<i32>(value).ok_or_else(|| format!("invalid value '{value}' in '{name}'"))?;
    let fits = !cc1.effective.is_arm_or_thumb() || (0..=0xfffff).contains(&offset);
    if fits { Ok(()) } else { Err(format!("invalid integral value '{value}' in '{name}'")) }
}

fn check_guard_register(cc1: &Cc1Context, arg: &Arg, _: &mut ArgList) -> Result<(), String> {
    let triple = cc1.effective;
    if triple.is_aarch64() && cc1.config.has(Behavior::StackGuardOnMoreTargets) {
        let registers = "sp_el0 tpidrro_el0 tpidr_el0 tpidr_el1 tpidr_el2 far_el1 far_el2";
        return expect_one_of(arg, registers)
            .map_err(|error| error.replace(registers, "{sp_el0, tpidrro_el0, tpidr_el[012], far_el[12]}"));
    } else if triple.is_aarch64() && arg.value() != "sp_el0" {
        return Err(format!("invalid value '{}' in '{}'", arg.value(), arg.opt().name()));
    }
    let known =
        [(triple.is_x86(), "fs gs"), (triple.is_riscv(), "tp"), (triple.is_ppc64(), "r13"), (triple.is_ppc32(), "r2")];
    expect_one_of(arg, known.iter().find(|row| row.0).map_or("", |row| row.1))
}

fn check_guard_symbol(_: &Cc1Context, arg: &Arg, _: &mut ArgList) -> Result<(), String> {
    let legal = arg.value().starts_with(|first: char| !first.is_ascii_digit())
        && arg.value().chars().all(|character| character.is_ascii_alphanumeric() || "_$.".contains(character));
    if legal {
        Ok(())
    } else {
        Err(format!("invalid argument '{}' only allowed with 'legal symbol name'", arg.opt().name()))
    }
}

pub fn add_clash_protection_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let triple = cc1.effective;
    let system = triple.is_freebsd() || triple.is_linux() || triple.is_fuchsia();
    if system
        && (triple.is_x86()
            || triple.is_systemz()
            || triple.is_ppc64()
            || triple.is_aarch64()
            || triple.is_riscv()
            || (triple.is_loongarch() && cc1.config.has(Behavior::LoongArchStackClashProtection)))
    {
        cc1.args.render_enabled(O::fstack_clash_protection, O::fno_stack_clash_protection, job_args);
    }
}

pub fn add_variable_initialization_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    let mut chosen = None;
    for arg in cc1.args.all(O::ftrivial_auto_var_init) {
        match arg.value() {
            "uninitialized" | "zero" | "pattern" => chosen = Some(arg),
            other => cc1.diagnostics.report_unsupported_argument(arg, other),
        }
    }
    chosen.inspect(|arg| arg.render(job_args));
    for (opt, unit) in [(O::ftrivial_auto_var_init_stop_after, ""), (O::ftrivial_auto_var_init_max_size, " (in bytes)")]
    {
        let Some(arg) = cc1.args.last(opt) else { continue };
        let name = arg.spelling();
        if chosen.is_none_or(|arg| arg.value() == "uninitialized") {
            cc1.diagnostics.error(format!(
                "'{name}*' is used without '-ftrivial-auto-var-init=zero' or '-ftrivial-auto-var-init=pattern'"
            ));
        }
        match number::decimal::<i32>(arg.value()) {
            Some(1..) => {}
            Some(_) => cc1.diagnostics.error(format!("'{name}*' only accepts positive integers{unit}")),
            None => cc1.context.refuse(&format!("'{arg}', which is no number")),
        }
        arg.render(job_args);
    }
}

pub fn add_alignment_and_probes_args(cc1: &Cc1Context, job_args: &mut ArgList) {
    if let Some(arg) = cc1.args.last(O::mstack_alignment) {
        match number::decimal::<u32>(arg.value()).filter(|&bytes| bytes <= i32::MAX as u32) {
            None => cc1.diagnostics.report_invalid_argument_to(arg, arg.value()),
            Some(bytes) if bytes.count_ones() > 1 => {
                cc1.diagnostics.error(format!("alignment is not a power of 2 in '{arg}'"))
            }
            Some(_) => arg.render(job_args),
        }
    }
    if let Some(arg) = cc1.args.last(O::mstack_probe_size) {
        job_args.push(format!("-mstack-probe-size={}", if arg.value().is_empty() { "0" } else { arg.value() }), arg);
    }
    cc1.args.render_enabled(O::mno_stack_arg_probe, O::mstack_arg_probe, job_args);
}
