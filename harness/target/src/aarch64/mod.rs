//! AArch64.

pub mod extensions;

use options::{Arg, Opt as O};
use plan::{ArgList, Origin, WithOrigin};
use triple::{Arch, Environment, Os, Triple, Version};

use self::extensions::{Selection, Tables};
use crate::arm::{protection, shared};
use crate::features::{Features, PLATFORM, get_origin};
use crate::{Target, Tool};
use release::Behavior;

const RESERVABLE: &[O] = &[
    O::ffixed_x1,
    O::ffixed_x2,
    O::ffixed_x3,
    O::ffixed_x4,
    O::ffixed_x5,
    O::ffixed_x6,
    O::ffixed_x7,
    O::ffixed_x9,
    O::ffixed_x10,
    O::ffixed_x11,
    O::ffixed_x12,
    O::ffixed_x13,
    O::ffixed_x14,
    O::ffixed_x15,
    O::ffixed_x18,
    O::ffixed_x20,
    O::ffixed_x21,
    O::ffixed_x22,
    O::ffixed_x23,
    O::ffixed_x24,
    O::ffixed_x25,
    O::ffixed_x26,
    O::ffixed_x27,
    O::ffixed_x28,
];
const CALL_SAVED: [O; 9] = [
    O::fcall_saved_x8,
    O::fcall_saved_x9,
    O::fcall_saved_x10,
    O::fcall_saved_x11,
    O::fcall_saved_x12,
    O::fcall_saved_x13,
    O::fcall_saved_x14,
    O::fcall_saved_x15,
    O::fcall_saved_x18,
];

pub fn adjust_triple(target: Target, triple: &mut WithOrigin<Triple>) {
    if triple.value.arch() == Arch::AArch64 && triple.value.is_macho() && !triple.value.is_arm64e() {
        triple.value.set_arch_name("arm64");
    }
    // The Linux toolchain does this, and it serves `elfiamcu` too.
    if matches!(triple.value.os(), Os::Linux | Os::ElfIamcu)
        && !triple.value.is_ohos()
        && let Some(arg) = target.args.last(O::mabi_EQ).filter(|arg| arg.value() == "pauthtest")
    {
        match triple.value.environment() {
            Environment::Unknown => triple.value.set_environment(Environment::PAuthTest),
            Environment::PAuthTest => return,
            _ => return target.diagnostics.report_unsupported_for_target(arg, &triple.value),
        }
        triple.origin = arg.origin();
    }
}

pub fn get_cpu(target: Target) -> WithOrigin<String> {
    let triple = target.triple;
    if let Some(arg) = target.get_option(O::mcpu_EQ) {
        let name = shared::get_base_name(arg.value());
        if !name.is_empty() {
            return WithOrigin::new(Tables::of(target.get_release()).resolve_cpu_alias(&name).to_owned(), arg);
        }
    }
    let (is_recent, is_narrow) = (|| triple.os_version() >= Version::major(26), triple.arch() == Arch::AArch64_32);
    let name = match triple.os() {
        _ if triple.is_target_machine_mac() && triple.arch() == Arch::AArch64 => "apple-m1",
        Os::Ios if is_recent() => "apple-a12",
        Os::Ios if triple.os_version() >= Version::major(18) && !triple.is_arm64e() => "apple-a10",
        Os::WatchOs if !is_narrow && !triple.is_arm64e() => "apple-s9",
        Os::WatchOs if is_recent() => "apple-s6",
        Os::WatchOs => "apple-s4",
        _ if triple.is_xros() || triple.is_arm64e() => "apple-a12",
        _ if !triple.is_darwin() => "generic",
        _ if is_narrow => "apple-s4",
        _ => "apple-a7",
    };
    WithOrigin::new(name.into(), PLATFORM)
}

pub fn get_abi(target: Target) -> WithOrigin<String> {
    let default = match target.triple.environment() {
        _ if target.triple.is_darwin() => "darwinpcs",
        Environment::PAuthTest if target.triple.is_linux() => "pauthtest",
        _ => "aapcs",
    };
    target.get_abi_or(default)
}

/// Reads `NAME+extension+noextension`, where the name is an architecture's or a CPU's. The error is the first unknown part.
fn decode(target: Target, text: &str, is_cpu: bool, origin: Origin, selection: &mut Selection) -> Result<(), String> {
    target.refuse_native(text);
    let (tables, lowercase) = (Tables::of(target.get_release()), text.to_ascii_lowercase());
    let (name, modifiers) = shared::split_modifiers(&lowercase);
    let error = |part: String| if target.has(Behavior::AArch64ErrorNamesInvalidPart) { part } else { text.to_owned() };
    let start = if is_cpu {
        tables.find_cpu(name).map(|cpu| (&tables.architectures[cpu.architecture], cpu.extensions))
    } else {
        tables.find_architecture(name).map(|architecture| (architecture, architecture.extensions))
    };
    let (base, extensions) = start.ok_or_else(|| error(name.to_owned()))?;
    selection.start(base, extensions, origin);
    modifiers.into_iter().try_for_each(|modifier| {
        let is_neon = matches!(modifier, "neon" | "noneon");
        if is_neon {
            target.diagnostics.error("[no]neon is not accepted as modifier, please use [no]simd instead");
        }
        if is_neon || selection.modify(modifier, origin) { Ok(()) } else { Err(error(format!("+{modifier}"))) }
    })
}

fn select(target: Target, tool: Tool) -> Selection {
    let Target { args, diagnostics, .. } = target;
    let tables = Tables::of(target.get_release());
    let mut selection = Selection::new(tables);
    let for_assembler = shared::get_assembler_value(args, tool, "-march=").filter(|(_, text)| !text.is_empty());
    let mut source_arg = None;
    let mut result = if let Some((arg, text)) = for_assembler {
        decode(target, text, false, arg.origin(), &mut selection)
    } else if let Some(arg) = args.last(O::march_EQ).or_else(|| args.last(O::mcpu_EQ)) {
        source_arg = Some(arg);
        decode(target, arg.value(), arg.is(O::mcpu_EQ), arg.origin(), &mut selection)
    } else if target.triple.is_darwin() {
        decode(target, &get_cpu(target).value, true, PLATFORM, &mut selection)
    } else {
        selection.start(&tables.architectures[0], tables.architectures[0].extensions, PLATFORM);
        Ok(())
    };
    if result.is_ok()
        && let Some(arg) = args.last(O::mtune_EQ).or_else(|| args.last(O::mcpu_EQ))
    {
        source_arg = Some(arg);
        result = decode(target, arg.value(), true, arg.origin(), &mut Selection::new(tables));
    }
    match (result, for_assembler) {
        (Ok(()), _) => {}
        (Err(part), Some((_, text))) => {
            let part = if target.has(Behavior::AArch64ErrorNamesInvalidPart) { &part } else { text };
            diagnostics.error(format!("unsupported argument '{part}' to option '-march='"))
        }
        (Err(part), None) => source_arg.into_iter().for_each(|arg| diagnostics.report_unsupported_argument(arg, &part)),
    }
    if let Some(arg) = args.last(O::mgeneral_regs_only) {
        selection.set_feature("+fp-armv8", false, arg.origin());
    }
    if let Some(arg) = args.last([O::mcrc, O::mnocrc]) {
        selection.set_feature("+crc", arg.is(O::mcrc), arg.origin());
    }
    selection
}

pub fn add_features(target: Target, tool: Tool, features: &mut Features) {
    let Target { triple, args, .. } = target;
    select(target, tool).render(features);
    if let Some(arg) = args.last(O::mtp_mode_EQ) {
        match arg.value().strip_prefix("tpidr_").unwrap_or(arg.value()) {
            level @ ("el1" | "el2" | "el3") => features.push(format!("+tpidr-{level}"), arg),
            "el0" => {}
            _ if arg.value() == "tpidrro_el0" => features.push("+tpidrro-el0", arg),
            _ => shared::invalid_thread_pointer(target, arg),
        }
    }
    protection::add_straight_line_speculation_features(target, features);
    let alignment = args.last(shared::ALIGNMENT);
    if alignment.map_or(triple.is_openbsd(), shared::is_strict) {
        features.push("+strict-align", get_origin(alignment));
    }
    if tool == Tool::Compiler {
        features.push_if("+execute-only", args.enabled(O::mexecute_only, O::mno_execute_only));
    }
    features.reserve(args, RESERVABLE);
    features.push_if("+reserve-lr-for-ra", args.last(O::mlr_for_calls_only));
    for arg in CALL_SAVED.into_iter().filter_map(|register| args.last(register)) {
        features.set(&arg.opt().name()[1..], true, arg);
    }
    features.push_if("+no-neg-immediates", args.last(O::mno_neg_immediates));
    let is_first_version = Tables::of(target.get_release())
        .architectures
        .iter()
        .any(|row| row.version == (8, 0) && features.contains(row.feature));
    let may_be_a53 = || matches!(&*get_cpu(target).value, "generic" | "cortex-a53");
    match args.last([O::mfix_cortex_a53_835769, O::mno_fix_cortex_a53_835769]) {
        Some(arg) => features.flag(arg),
        None if is_first_version
            && (triple.is_android() || triple.is_ohos() || (triple.is_fuchsia() && may_be_a53())) =>
        {
            features.push("+fix-cortex-a53-835769", PLATFORM)
        }
        None => {}
    }
    features.push_if("+no-bti-at-return-twice", args.last(O::mno_bti_at_return_twice));
}

pub fn add_compiler_args(target: Target, job_args: &mut ArgList) {
    job_args.push_if("-disable-red-zone", target.get_no_red_zone());
    target.add_no_implicit_float(job_args);
    target.add_abi(job_args);
    shared::add_global_merge_args(target, "-aarch64-enable-global-merge", job_args);
    for (opt, name) in [(O::msve_vector_bits_EQ, "-mvscale"), (O::msve_streaming_vector_bits_EQ, "-mvscale-streaming")]
    {
        target.args.last(opt).into_iter().for_each(|arg| add_vector_scale_args(target, arg, name, job_args));
    }
    shared::add_bit_fields_args(target, job_args);
    match target.find_named(O::mtune_EQ).filter(|_| target.has(Behavior::AArch64DefaultTuneCpu)) {
        Some(cpu) => job_args.pair("-tune-cpu", cpu.value.to_ascii_lowercase(), cpu.origin),
        None if target.has(Behavior::AArch64DefaultTuneCpu)
            && !target.args.has(O::mcpu_EQ)
            && target.triple.is_target_machine_mac()
            && target.triple.arch() == Arch::AArch64 =>
        {
            job_args.pair("-tune-cpu", "apple-m5", PLATFORM)
        }
        None => target.add_tuning(job_args),
    }
    shared::add_unaligned_access_warning_args(job_args);
    protection::add_pointer_authentication_args(target, job_args);
    protection::add_branches_args(target, job_args);
}

fn add_vector_scale_args(target: Target, arg: &Arg, name: &str, job_args: &mut ArgList) {
    let at_least = arg.value().strip_suffix('+');
    match ["128", "256", "512", "1024", "2048"].iter().position(|&bits| bits == at_least.unwrap_or(arg.value())) {
        Some(power) => {
            job_args.push_if(format!("{name}-max={}", 1 << power), at_least.is_none().then_some(arg));
            job_args.push(format!("{name}-min={}", 1 << power), arg);
        }
        None if arg.value() == "scalable" => {}
        None => target.diagnostics.report_unsupported_argument(arg, arg.value()),
    }
}

pub fn get_multilib_flags(target: Target) -> Vec<String> {
    let mut all = Features::default();
    // Asking as an assembler leaves `-mexecute-only` unclaimed; no extension depends on it.
    add_features(target, Tool::Assembler, &mut all);
    let all = all.into_arg_list();
    let base =
        Tables::of(target.get_release()).architectures.iter().find(|row| all.contains(row.feature)).map(|row| row.name);
    let named = Tables::of(target.get_release())
        .extensions
        .iter()
        .filter(|row| !row.name.is_empty())
        .map(|row| (row.name, [row.off, row.on]));
    let mut flags = shared::get_multilib_flags(target, base, named, &all);
    flags.extend(target.args.peek(O::mabi_EQ).map(Arg::to_string));
    flags
}
