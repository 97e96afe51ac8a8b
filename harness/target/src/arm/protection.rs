//! The defences that ARM and AArch64 share: signed returns, branch targets and speculation barriers.

use options::{Arg, Opt as O, Warning};
use plan::ArgList;
use triple::arm::{Architecture, Profile};
use triple::{ArmVersion, Environment, SubArch};

use crate::Target;
use crate::features::{Features, PLATFORM};

const POINTER_AUTHENTICATION: &[(O, O)] = &[
    (O::fptrauth_intrinsics, O::fno_ptrauth_intrinsics),
    (O::fptrauth_calls, O::fno_ptrauth_calls),
    (O::fptrauth_returns, O::fno_ptrauth_returns),
    (O::fptrauth_auth_traps, O::fno_ptrauth_auth_traps),
    (O::fptrauth_vtable_pointer_address_discrimination, O::fno_ptrauth_vtable_pointer_address_discrimination),
    (O::fptrauth_vtable_pointer_type_discrimination, O::fno_ptrauth_vtable_pointer_type_discrimination),
    (O::fptrauth_type_info_vtable_pointer_discrimination, O::fno_ptrauth_type_info_vtable_pointer_discrimination),
    (O::fptrauth_function_pointer_type_discrimination, O::fno_ptrauth_function_pointer_type_discrimination),
    (O::fptrauth_indirect_gotos, O::fno_ptrauth_indirect_gotos),
];
const ELF_POINTER_AUTHENTICATION: &[(O, O)] = &[
    (O::fptrauth_init_fini, O::fno_ptrauth_init_fini),
    (O::fptrauth_init_fini_address_discrimination, O::fno_ptrauth_init_fini_address_discrimination),
    (O::fptrauth_elf_got, O::fno_ptrauth_elf_got),
];

pub fn add_pointer_authentication_args(target: Target, job_args: &mut ArgList) {
    let Target { triple, args, .. } = target;
    let is_test_abi = triple.is_linux() && triple.environment() == Environment::PAuthTest;
    for (applies, pairs) in
        [(is_test_abi || triple.is_darwin(), POINTER_AUTHENTICATION), (is_test_abi, ELF_POINTER_AUTHENTICATION)]
    {
        pairs.iter().filter(|_| applies).for_each(|&(yes, no)| args.render_enabled(yes, no, job_args));
    }
    args.render_enabled(O::faarch64_jump_table_hardening, O::fno_aarch64_jump_table_hardening, job_args);
    args.render_enabled(O::fptrauth_objc_isa, O::fno_ptrauth_objc_isa, job_args);
    args.render_enabled(O::fptrauth_objc_interface_sel, O::fno_ptrauth_objc_interface_sel, job_args);
    args.render_enabled(O::fptrauth_objc_class_ro, O::fno_ptrauth_objc_class_ro, job_args);
}

#[derive(Default)]
struct Protection<'a> {
    /// Which functions sign their return address, if any do.
    scope: Option<&'a str>,
    b_key: bool,
    signs_with_pc: bool,
    branch_targets: bool,
    guarded_stack: bool,
}

impl<'a> Protection<'a> {
    /// Reads `-mbranch-protection=`, up to the first part that is not understood.
    fn read(&mut self, text: &'a str, has_pauth_lr: bool) -> Result<(), &'a str> {
        if text == "standard" {
            *self = Self {
                scope: Some("non-leaf"),
                b_key: false,
                signs_with_pc: has_pauth_lr,
                branch_targets: true,
                guarded_stack: true,
            };
        }
        let mut after_pac_ret = false;
        for part in text.split('+').map(str::trim).filter(|_| !matches!(text, "none" | "standard")) {
            match part {
                "bti" => self.branch_targets = true,
                "gcs" => self.guarded_stack = true,
                "pac-ret" => self.scope = Some("non-leaf"),
                "leaf" if after_pac_ret => self.scope = Some("all"),
                "b-key" if after_pac_ret => self.b_key = true,
                "pc" if after_pac_ret => self.signs_with_pc = true,
                "" => return Err("<empty>"),
                _ => return Err(part),
            }
            after_pac_ret = !matches!(part, "bti" | "gcs");
        }
        Ok(())
    }

    fn of(target: Target, arg: &'a Arg, job_args: &ArgList) -> Self {
        let Target { triple, diagnostics, .. } = target;
        let mut protection = Self::default();
        if arg.is(O::msign_return_address_EQ) {
            if !matches!(arg.value(), "none" | "non-leaf" | "all") {
                diagnostics.report_unsupported_argument(arg, arg.value());
            }
            protection.scope = Some(arg.value()).filter(|&scope| scope != "none");
            protection.branch_targets = triple.is_openbsd();
        } else if let Err(part) = protection.read(arg.value(), triple.is_aarch64() && job_args.contains("+pauth-lr")) {
            diagnostics.report_unsupported_argument(arg, part);
        }
        protection.b_key |= target.has(release::Behavior::WindowsSignsWithBKey)
            && arg.is(O::mbranch_protection_EQ)
            && triple.is_aarch64()
            && triple.is_windows();
        if protection.b_key && !triple.is_aarch64() {
            diagnostics.warn(Warning::BranchProtection, format!("invalid branch protection option 'b-key' in '{arg}'"));
        }
        protection
    }
}

/// Looks at the features already on the line.
pub fn add_branches_args(target: Target, job_args: &mut ArgList) {
    let Target { triple, args, diagnostics, .. } = target;
    let options = [O::mbranch_protection_EQ, O::msign_return_address_EQ];
    let Some(arg) = args.last(&options[..1 + usize::from(triple.is_aarch64())]) else {
        if triple.is_aarch64() && triple.is_openbsd() {
            job_args.extend(
                ["-msign-return-address=non-leaf", "-msign-return-address-key=a_key", "-mbranch-target-enforce"],
                PLATFORM,
            );
        }
        return;
    };
    let is_baseline = matches!(triple.sub_arch(), SubArch::Arm(ArmVersion::V6m | ArmVersion::V8mBaseline));
    if !triple.is_aarch64() && (!triple.is_arm_m_class() || is_baseline) {
        let text =
            format!("'-mbranch-protection=' option is incompatible with the '{}' architecture", triple.arch_name());
        diagnostics.warn(Warning::BranchProtection, text);
    }
    let protection = Protection::of(target, arg, job_args);
    if (protection.scope.is_some() || protection.guarded_stack)
        && args.flag(O::fptrauth_returns, O::fno_ptrauth_returns, triple.environment() == Environment::PAuthTest).value
    {
        if triple.environment() == Environment::PAuthTest {
            diagnostics.report_unsupported_for_target(arg, triple);
        } else {
            diagnostics.error(format!("the combination of '{arg}' and '-fptrauth-returns' is incompatible"));
        }
    }
    job_args.push(format!("-msign-return-address={}", protection.scope.unwrap_or("none")), arg);
    let key = if protection.b_key { "-msign-return-address-key=b_key" } else { "-msign-return-address-key=a_key" };
    job_args.push_if(key, protection.scope.map(|_| arg));
    job_args.push_if("-mbranch-protection-pauth-lr", protection.signs_with_pc.then_some(arg));
    job_args.push_if("-mbranch-target-enforce", protection.branch_targets.then_some(arg));
    job_args.push_if("-mguarded-control-stack", protection.guarded_stack.then_some(arg));
}

pub fn add_straight_line_speculation_features(target: Target, features: &mut Features) {
    let Target { triple, args, diagnostics, .. } = target;
    let Some(arg) = args.last(O::mharden_sls_EQ).filter(|arg| arg.value() != "none") else { return };
    let (mut returns, mut calls, mut no_comdat) = (false, false, false);
    for part in arg.value().split(',') {
        match part {
            "all" => (returns, calls) = (true, true),
            "retbr" => returns = true,
            "blr" => calls = true,
            "comdat" | "nocomdat" => no_comdat = part == "nocomdat",
            _ => {
                diagnostics.report_unsupported_argument(arg, arg.value());
                break;
            }
        }
    }
    let is_application =
        || Architecture::parse(triple.arch_name()).is_some_and(|found| found.profile == Some(Profile::A));
    if (returns || calls) && !triple.is_aarch64() && !is_application() {
        diagnostics.error("-mharden-sls is only supported on armv7-a or later");
    }
    features.push_if("+harden-sls-retbr", returns.then_some(arg));
    features.push_if("+harden-sls-blr", calls.then_some(arg));
    features.push_if("+harden-sls-nocomdat", no_comdat.then_some(arg));
}
