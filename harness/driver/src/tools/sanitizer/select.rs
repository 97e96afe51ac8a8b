//! Which sanitizers are on, and which of them trap, recover or merge their handlers.

use std::collections::BTreeSet;

use options::{Arg, Opt as O, Warning};
use release::Behavior;

use super::Reporter;
use crate::tools::codegen_flags::{get_no_rtti_origin, is_optimizing};
use crate::types::sanitizer_kinds::*;
use crate::types::sanitizers::Sanitizers as S;

/// What the values of one argument name.
#[derive(Clone, Copy, Default)]
struct Named {
    /// Those that are named one by one. Only these draw errors; a group drops what does not apply.
    singly: S,
    all: S,
}

pub struct Selection {
    pub enabled: S,
    /// Also those that were requested and then dropped, whose own options still count as used.
    pub mentioned: S,
    pub removed: S,
    pub trapping: S,
}

impl Reporter<'_> {
    fn find_named(&self, arg: &Arg) -> Named {
        let mut named = Named::default();
        for value in arg.values() {
            match S::named(value).filter(|_| value != "all" || !arg.is(O::fsanitize_EQ)) {
                Some((set, group)) => named = Named { singly: named.singly | set.when(!group), all: named.all | set },
                None => self.diagnostics.report_unsupported_argument(arg, value),
            }
        }
        named
    }

    /// `-fsanitize=` with just those values of `arg` that touch `set`.
    fn describe(&self, arg: &Arg, set: S) -> String {
        let values = arg.values().iter().filter(|value| S::named(value).is_some_and(|(named, _)| named.has(set)));
        format!("-fsanitize={}", values.map(String::as_str).collect::<Vec<_>>().join(","))
    }

    /// The last argument that turned on one of `set`.
    pub fn describe_last_enabling_arg(&self, mut set: S) -> String {
        for arg in self.context.args.peek_all([O::fsanitize_EQ, O::fno_sanitize_EQ]).rev() {
            let named =
                arg.values().iter().filter_map(|value| S::named(value)).fold(S::NONE, |all, (named, _)| all | named);
            if arg.is(O::fno_sanitize_EQ) {
                set = set - named;
            } else if named.has(set) {
                return self.describe(arg, set);
            }
        }
        self.context.refuse("a conflict with a sanitizer that is on by default");
        String::new()
    }

    /// Replays a pair such as `-fsanitize-recover=` and `-fno-sanitize-recover=`.
    pub fn replay(&self, [yes, no]: [O; 2], default: S, always: S, never: S) -> S {
        let (mut set, mut reported, mut reported_groups) = (default, S::NONE, BTreeSet::new());
        for arg in self.context.args.all([yes, no]) {
            let mut named = self.find_named(arg);
            let unsupported_groups = arg.values().iter().filter(|value| {
                arg.is(yes) && S::named(value).is_some_and(|(set, group)| group && !set.has(S::ALL - never))
            });
            for value in unsupported_groups {
                if reported_groups.insert(value) {
                    self.diagnostics.report_unsupported_argument(arg, value);
                }
                named.all = named.all - never;
            }
            let impossible = (named.singly & if arg.is(yes) { never } else { always }) - reported;
            if impossible.any() {
                self.diagnostics.report_unsupported_argument(arg, impossible);
                reported = reported | impossible;
            }
            set = if arg.is(yes) { set | named.all } else { set - named.all };
        }
        (set | always) - never
    }

    pub fn select(&self) -> Selection {
        let (context, args) = (self.context, self.context.args);
        let trapping = self.replay(
            [O::fsanitize_trap_EQ, O::fno_sanitize_trap_EQ],
            const { CFI.with("local-bounds") },
            S::NONE,
            S::ALL - CAN_TRAP,
        );
        let (mut enabled, mut mentioned, mut removed, mut reported) = (S::NONE, S::NONE, S::NONE, S::NONE);
        let optimizing = is_optimizing(args);
        for arg in args.all([O::fsanitize_EQ, O::fno_sanitize_EQ]).rev() {
            let named = self.find_named(arg);
            if arg.is(O::fno_sanitize_EQ) {
                removed = removed | named.all;
                continue;
            }
            const OBJECT_SIZE: S = S::of("object-size");
            if !optimizing && named.singly.has(OBJECT_SIZE) {
                let text = format!("the object size sanitizer has no effect at -O0, but is explicitly enabled: {arg}");
                self.diagnostics.warn(Warning::ObjectSizeWithoutOptimization, text);
            }
            removed = removed | OBJECT_SIZE.when(!optimizing);
            mentioned = mentioned | named.all;
            let possible = self.drop_impossible(
                arg,
                Named { singly: named.singly - removed, all: named.all - removed },
                &mut reported,
            );
            if possible.singly.has(VPTR) && get_no_rtti_origin(context).is_some() {
                match context.config.command_line.args.peek([O::mkernel, O::fapple_kext, O::fno_rtti]) {
                    Some(off) => self.diagnostics.report_not_allowed_with("-fsanitize=vptr", off),
                    None => self.diagnostics.warn(
                        Warning::AutoDisableVptrSanitizer,
                        "implicitly disabling vptr sanitizer because rtti wasn't enabled",
                    ),
                }
                removed = removed | VPTR;
            }
            let added = possible.all - removed - self.defined_overflow().when(arg.has_value("undefined"));
            enabled = enabled | added | FUZZER_NO_LINK.when(added.has(FUZZER));
        }
        enabled = (enabled | self.get_compatible_defaults(enabled, removed))
            - VPTR.when(get_no_rtti_origin(context).is_some());
        Selection {
            enabled: if enabled.any() { self.check_combination(enabled, trapping) } else { enabled },
            mentioned,
            removed,
            trapping,
        }
    }

    /// Overflow that the command defines is no longer undefined behavior.
    fn defined_overflow(&self) -> S {
        let args = self.context.args;
        let wraps = args.peek_flag(O::fno_strict_overflow, O::fstrict_overflow, false).value;
        const { S::of("signed-integer-overflow") }.when(args.peek_flag(O::fwrapv, O::fno_wrapv, wraps).value)
            | const { S::of("pointer-overflow") }
                .when(args.peek_flag(O::fwrapv_pointer, O::fno_wrapv_pointer, wraps).value)
    }

    fn drop_impossible(&self, arg: &Arg, mut named: Named, reported: &mut S) -> Named {
        let (context, args, diagnostics) = (self.context, self.context.args, self.diagnostics);
        let groups = arg.values().iter().filter_map(|value| S::named(value)).filter(|&(_, is_group)| is_group);
        let grouped = groups.fold(S::NONE, |grouped, (set, _)| grouped | set);
        let mut drop = |set: S, from_groups: bool, report: &dyn Fn(String)| {
            let fresh = (named.singly & set) - *reported;
            if fresh.any() {
                report(self.describe(arg, fresh));
                *reported = *reported | fresh;
            }
            named =
                Named { singly: named.singly - set, all: named.all - if from_groups { set } else { set - grouped } };
        };
        let minimal = args.enabled(O::fsanitize_minimal_runtime, O::fno_sanitize_minimal_runtime).is_some();
        drop(VPTR.when(minimal), true, &|what| diagnostics.report_not_allowed_with(what, "-fsanitize-minimal-runtime"));
        let far = args.value(O::mcmodel_EQ).is_some_and(|model| model != "small");
        drop(FUNCTION.when(far), false, &|_| {
            diagnostics.report_only_allowed_with("-fsanitize=function", "-mcmodel=small")
        });
        if let Some(arg) = args.peek([O::mexecute_only, O::mno_execute_only]).filter(|arg| arg.is(O::mexecute_only)) {
            drop(FUNCTION | KCFI, true, &|what| diagnostics.report_not_allowed_with(what, arg));
        }
        let cross_dso = args.enabled(O::fsanitize_cfi_cross_dso, O::fno_sanitize_cfi_cross_dso).is_some();
        let report = |_| diagnostics.report_not_allowed_with("-fsanitize=cfi-mfcall", "-fsanitize-cfi-cross-dso");
        drop(const { S::of("cfi-mfcall") }.when(cross_dso), true, &report);
        let mut supported = self.get_supported();
        let is_device =
            context.config.has(Behavior::UnifiedAmdGpuToolchain) && context.toolchain.device_host().is_some();
        if is_device && named.singly.has(ADDRESS) && report_missing_xnack(context, arg) {
            (supported, *reported) = (supported - ADDRESS, *reported | ADDRESS);
        }
        let unusable_groups = arg
            .values()
            .iter()
            .filter_map(|value| S::named(value))
            .filter(|&(set, group)| group && !set.has(supported));
        named.singly = unusable_groups.fold(named.singly, |singly, (set, _)| singly | (set & named.all));
        let mut drop = |set: S| {
            let fresh = (named.singly & set) - *reported;
            if fresh.any() {
                let subject = format!("'{fresh}' in '{arg}' option");
                let reason = format!("not currently supported for target '{}'", context.triple);
                match is_device {
                    true if arg.base().is(O::Xarch_device) => diagnostics.error(format!("{subject} is {reason}")),
                    true => diagnostics.warn(Warning::OptionIgnored, format!("ignoring {subject} as it is {reason}")),
                    false => diagnostics.report_unsupported_for_target(self.describe(arg, fresh), context.triple),
                }
                *reported = *reported | fresh;
            }
        };
        drop(S::ALL - supported);
        Named { singly: named.singly & supported, all: named.all & supported }
    }

    fn get_supported(&self) -> S {
        let (triple, supported) = (self.context.triple, self.context.toolchain.get_sanitizers());
        let is_hexagon = triple.arch() == triple::Arch::Hexagon;
        let added = const { S::of("dataflow") }.when(triple.is_linux() && triple.is_systemz())
            | const { S::of("type cfi-icall shadow-call-stack") }.when(is_hexagon);
        supported | added.when(self.context.config.has(Behavior::SanitizersOnMoreTargets))
    }

    fn incompatible(&self) -> impl Iterator<Item = [S; 2]> {
        let fuchsia = self.context.triple.is_fuchsia();
        let excludes_type = self.context.config.has(Behavior::SanitizersOnMoreTargets);
        INCOMPATIBLE.iter().map(move |&[first, second]| {
            let second = second | TYPE.when(excludes_type && first == const { S::of("realtime") });
            [first, second - LEAK.when(fuchsia && first == SAFE_STACK)]
        })
    }

    fn get_compatible_defaults(&self, enabled: S, removed: S) -> S {
        self.incompatible().fold(self.context.toolchain.default_sanitizers() - removed, |defaults, [first, second]| {
            defaults - first.when(enabled.has(second))
        })
    }

    fn check_combination(&self, mut enabled: S, trapping: S) -> S {
        let (context, triple, diagnostics) = (self.context, self.context.triple, self.diagnostics);
        let lto = if context.config.has(Behavior::LtoModePerToolchain) {
            context.config.lto.or(context.lto)
        } else {
            context.config.lto
        };
        if enabled.has(CFI) && lto.is_none() {
            diagnostics.report_only_allowed_with(self.describe_last_enabling_arg(enabled & CFI), "-flto");
        }
        const SHADOW: S = S::of("shadow-call-stack");
        let x18_is_free = !(triple.is_android()
            || triple.is_darwin()
            || triple.is_fuchsia()
            || triple.is_windows()
            || triple.is_ohos());
        if enabled.has(SHADOW) && triple.is_aarch64() && x18_is_free && !context.args.has(O::ffixed_x18) {
            diagnostics.report_only_allowed_with(self.describe_last_enabling_arg(SHADOW), "-ffixed-x18");
        }
        if enabled.has(SHADOW) && triple.arch() == triple::Arch::Hexagon && !context.args.has(O::ffixed_r18) {
            diagnostics.report_only_allowed_with(self.describe_last_enabling_arg(SHADOW), "-ffixed-r18");
        }
        let needs_cxx_runtime = (enabled - trapping) & (VPTR | CFI.when(!triple.is_windows()));
        if needs_cxx_runtime.any() && !context.toolchain.get_sanitizers().has(VPTR) {
            diagnostics.report_unsupported_for_target(format!("-fno-sanitize-trap={needs_cxx_runtime}"), triple);
            enabled = enabled - needs_cxx_runtime;
            if !enabled.any() && context.args.peek_all(O::fsanitize_EQ).any(|arg| arg.has_value("cfi")) {
                context.refuse("a group of sanitizers with no member left");
            }
        }
        for [first, second] in self.incompatible() {
            if enabled.has(first) && enabled.has(second) {
                diagnostics.report_not_allowed_with(
                    self.describe_last_enabling_arg(first),
                    self.describe_last_enabling_arg(enabled & second),
                );
                enabled = enabled - second;
            }
        }
        enabled
    }
}

/// Returns whether the device is an AMD GPU without `xnack`, which the address sanitizer in `arg` needs.
pub fn report_missing_xnack(context: &crate::toolchain::ToolchainContext, arg: &Arg) -> bool {
    let Some(id) = context.args.peek(O::mcpu_EQ).map(Arg::value).filter(|_| context.triple.is_amdgpu()) else {
        return false;
    };
    if target::amdgpu::TargetId::parse(context.config.release(), context.triple.arch(), id)
        .is_some_and(|id| id.has_xnack())
    {
        return false;
    }
    let (mut reports, key) = (context.toolchain.base().sanitizer_reports.borrow_mut(), (id.to_owned(), arg.origin()));
    if !reports.contains(&key) && context.args.flag(O::fgpu_sanitize, O::fno_gpu_sanitize, true).value {
        reports.push(key);
        let subject = format!("'{arg}' option for offload arch '{id}'");
        let reason = "not currently supported there. Use it with an offload arch containing 'xnack+' instead";
        match arg.base().is(O::Xarch_device) {
            true => context.diagnostics.error(format!("{subject} is {reason}")),
            false => context.diagnostics.warn(Warning::OptionIgnored, format!("ignoring {subject} as it is {reason}")),
        }
    }
    true
}
