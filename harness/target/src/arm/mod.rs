//! 32-bit ARM and Thumb: the effective triple, the CPU, the ABIs and the arguments for each tool.

mod codegen;
pub mod fpu;
mod hardware;
pub mod processor;
pub mod protection;
pub mod shared;

use options::{Arg, Opt as O, Warning};
use plan::{ArgList, WithOrigin};
use triple::arm::Profile;
use triple::{ArmVersion, Environment as E, Os, SubArch, Triple};

use self::fpu::Fpu;
use self::processor::{Request, get_profile_of, get_version_of};
use crate::features::{ARCHITECTURE, Features, PLATFORM, get_origin};
use crate::float::{FLOAT_FLAGS, add_float_abi};
use crate::generated::arm::EXTENSIONS;
use crate::{FloatAbi, Target, Tool};

/// `-mcpu=` and `-march=`, which the assembler's own options override, and the argument that decides.
fn get_request<'a>(target: Target<'a>, tool: Tool) -> (Request<'a>, Option<&'a Arg>) {
    let [cpu, architecture] = [(O::mcpu_EQ, "-mcpu="), (O::march_EQ, "-march=")].map(|(opt, prefix)| {
        let as_written = target.args.last(opt).map(|arg| (arg, arg.value()));
        shared::get_assembler_value(target.args, tool, prefix)
            .or(as_written)
            .inspect(|(_, value)| target.refuse_native(value))
    });
    let value = |found: Option<(&Arg, &'a str)>| found.map_or("", |(_, value)| value);
    (
        Request { cpu: value(cpu), architecture: value(architecture), triple: target.triple },
        cpu.or(architecture).map(|(arg, _)| arg),
    )
}

pub fn get_cpu(target: Target, tool: Tool) -> WithOrigin<String> {
    let (request, arg) = get_request(target, tool);
    WithOrigin::new(request.cpu_name(), get_origin(arg))
}

pub fn get_effective_triple(target: Target, is_assembly: bool) -> WithOrigin<Triple> {
    let mut triple = get_arch_name(target, is_assembly).map(|name| {
        let mut triple = target.triple.clone();
        triple.set_arch_name(&name);
        triple
    });
    if triple.value.os() == Os::LiteOs {
        triple.value.set_environment(E::OpenHos);
        return triple;
    }
    let abi = get_float_abi(target.with_effective(&triple.value));
    let is_hard = abi.value == FloatAbi::Hard;
    let pairs = [
        [E::GnuEabi, E::GnuEabiHf],
        [E::GnuEabiT64, E::GnuEabiHfT64],
        [E::Eabi, E::EabiHf],
        [E::MuslEabi, E::MuslEabiHf],
    ];
    let environment = triple.value.environment();
    if let Some(pair) = pairs.iter().find(|pair| pair.contains(&environment)) {
        triple.value.set_environment(pair[usize::from(is_hard)]);
        if triple.value.environment() != environment {
            triple.origin = abi.origin;
        }
    } else if environment != E::OpenHos
        && default_float_abi(&triple.value).is_some_and(|default| is_hard != (default == FloatAbi::Hard))
        && let Some(arg) = target.args.last(FLOAT_FLAGS)
    {
        target.diagnostics.report_unsupported_for_target(arg, &triple.value);
    }
    triple
}

fn get_arch_name(target: Target, is_assembly: bool) -> WithOrigin<String> {
    let Target { triple, args, .. } = target;
    let (request, mut decider) = get_request(target, Tool::Compiler);
    let cpu = if triple.is_macho() { request.implied_cpu().to_owned() } else { request.cpu_name() };
    let mut suffix = request.get_suffix_of(&cpu);
    let is_m_profile = get_profile_of(suffix) == Some(Profile::M);
    let mode = args.last([O::mthumb, O::mno_thumb]);
    let mut is_thumb = mode
        .map_or(is_m_profile || triple.is_fuchsia() || (get_version_of(suffix) == 7 && triple.is_macho()), |arg| {
            arg.is(O::mthumb)
        });
    if is_m_profile && !is_thumb {
        let what = if request.cpu.is_empty() {
            format!("architecture '{}'", request.architecture_name())
        } else {
            format!("CPU '{cpu}'")
        };
        target.diagnostics.error(format!("{what} does not support 'ARM' execution mode"));
    }
    if is_assembly {
        is_thumb = args.peek_all([O::Wa_COMMA, O::Xassembler]).any(|arg| arg.has_value("-mthumb"));
        let [cpu, architecture] = ["-mcpu=", "-march="].map(|prefix| {
            shared::get_assembler_value(args, Tool::Assembler, prefix).filter(|(_, value)| !value.is_empty())
        });
        if let Some((arg, _)) = cpu.or(architecture) {
            let architecture = architecture.map_or("", |(_, value)| value);
            suffix = Request { architecture, ..request }.get_suffix_of(cpu.map_or("", |(_, value)| value));
            decider = Some(arg);
        }
    }
    let set = if is_thumb || is_m_profile || triple.is_windows() { "thumb" } else { "arm" };
    WithOrigin::new(
        [set, if target.is_big_endian() { "eb" } else { "" }, suffix].concat(),
        get_origin(decider.or(mode)),
    )
}

fn default_float_abi(triple: &Triple) -> Option<FloatAbi> {
    use FloatAbi::{Hard, Soft, SoftFp};
    Some(match (triple.os(), triple.environment()) {
        (Os::WatchOs | Os::Fuchsia, _) => Hard,
        (Os::Darwin | Os::MacOsX | Os::Ios | Os::TvOs | Os::DriverKit | Os::XrOs, _) => {
            match get_version_of(triple.arch_name()) {
                _ if triple.is_watch_abi() => Hard,
                6 | 7 => SoftFp,
                _ => Soft,
            }
        }
        (Os::Windows, _) if triple.is_macho() && !uses_aapcs_on_macho(triple) => Soft,
        (Os::Windows, _) | (Os::NetBsd, E::EabiHf | E::GnuEabiHf) | (Os::FreeBsd, E::GnuEabiHf) => Hard,
        (Os::NetBsd | Os::FreeBsd, _) => Soft,
        (Os::Haiku | Os::OpenBsd, _) => SoftFp,
        _ if triple.is_ohos() => Soft,
        _ if triple.is_hard_float_abi() => Hard,
        (_, E::Android | E::GnuEabi | E::GnuEabiT64 | E::MuslEabi | E::Eabi) => SoftFp,
        _ => return None,
    })
}

fn uses_aapcs_on_macho(triple: &Triple) -> bool {
    matches!(triple.environment(), E::Eabi | E::EabiHf) || triple.os() == Os::Unknown || triple.is_arm_m_class()
}

pub fn get_float_abi(target: Target) -> WithOrigin<FloatAbi> {
    let triple = target.triple;
    target.get_explicit_float_abi(true, FloatAbi::Soft).unwrap_or_else(|| {
        let abi = default_float_abi(triple).unwrap_or_else(|| {
            if triple.os() != Os::Unknown || !triple.is_macho() {
                target.diagnostics.warn(Warning::Unnamed, "unknown platform, assuming -mfloat-abi=soft");
            }
            if triple.is_macho() && triple.sub_arch() == SubArch::Arm(ArmVersion::V7em) {
                FloatAbi::Hard
            } else {
                FloatAbi::Soft
            }
        });
        WithOrigin::new(abi, PLATFORM)
    })
}

pub fn get_abi(target: Target) -> WithOrigin<String> {
    let triple = target.triple;
    target.get_abi_or(match (triple.os(), triple.environment()) {
        (Os::Unknown, _) | (_, E::Eabi) if triple.is_macho() => "aapcs",
        _ if triple.is_macho() && triple.is_arm_m_class() => "aapcs",
        _ if triple.is_macho() && triple.is_watch_abi() => "aapcs16",
        _ if triple.is_macho() => "apcs-gnu",
        (Os::Windows, _) | (_, E::Eabi | E::EabiHf) => "aapcs",
        (_, E::Android | E::GnuEabi | E::GnuEabiT64 | E::MuslEabi | E::OpenHos) => "aapcs-linux",
        _ if triple.is_hard_float_abi() => "aapcs-linux",
        (Os::NetBsd, _) => "apcs-gnu",
        (Os::FreeBsd | Os::Fuchsia | Os::OpenBsd | Os::Haiku | Os::LiteOs, _) => "aapcs-linux",
        _ => "aapcs",
    })
}

/// `generates_code` is false for the assembler and for the choice of a library.
pub fn get_features(target: Target, tool: Tool, generates_code: bool, features: &mut Features) -> Option<&'static Fpu> {
    let args = target.args;
    let abi = get_float_abi(target);
    if tool == Tool::Compiler {
        features.push_if("+soft-float", (abi.value == FloatAbi::Soft).then_some(abi.origin));
        features.push_if("+soft-float-abi", (abi.value != FloatAbi::Hard).then_some(abi.origin));
    } else if let Some(arg) = args.peek(O::mabi_EQ) {
        arg.ignore_target_specific();
    }
    codegen::add_thread_pointer_features(target, tool, features);
    let (fpu, has_registers) = hardware::get_features(target, tool, abi, features);
    codegen::add_features(target, generates_code, features);
    if !has_registers
        && let Some(arg) = args.last(FLOAT_FLAGS).filter(|arg| arg.is(O::mhard_float) || arg.value() == "hard")
    {
        target
            .diagnostics
            .warn(Warning::UnsupportedAbi, format!("'{arg}': selected processor lacks floating point registers"));
    }
    fpu
}

pub fn add_compiler_args(target: Target, job_args: &mut ArgList) {
    target.add_abi(job_args);
    add_float_abi(get_float_abi(target), job_args);
    shared::add_global_merge_args(target, "-arm-global-merge", job_args);
    target.add_no_implicit_float(job_args);
    target.args.render_last(O::mcmse, job_args);
    shared::add_bit_fields_args(target, job_args);
    protection::add_branches_args(target, job_args);
    shared::add_unaligned_access_warning_args(job_args);
}

pub fn add_gnu_assembler_args(target: Target, job_args: &mut ArgList) {
    let args = target.args;
    job_args.push(if target.is_big_endian() { "-EB" } else { "-EL" }, ARCHITECTURE);
    match target.toolchain_triple.sub_arch() {
        SubArch::Arm(ArmVersion::V7) => job_args.push("-mfpu=neon", ARCHITECTURE),
        SubArch::Arm(ArmVersion::V8(0)) => job_args.push("-mfpu=crypto-neon-fp-armv8", ARCHITECTURE),
        _ => {}
    }
    let abi = get_float_abi(target);
    job_args.push(format!("-mfloat-abi={}", abi.value.name()), abi.origin);
    args.render_last(O::march_EQ, job_args);
    shared::add_gnu_assembler_cpu_args(target, job_args);
    args.render_last(O::mfpu_EQ, job_args);
    args.peek(O::mabi_EQ).into_iter().for_each(Arg::ignore_target_specific);
}

pub fn get_multilib_flags(target: Target) -> Vec<String> {
    let mut all = Features::default();
    let fpu = get_features(target, Tool::Compiler, false, &mut all);
    let named = EXTENSIONS.iter().filter_map(|row| Some((row.name, row.feature?)));
    let mut flags = shared::get_multilib_flags(target, Some(target.triple.arch_name()), named, &all.into_arg_list());
    flags.push(format!("-mfpu={}", fpu.map_or("invalid", |fpu| fpu.name)));
    flags.push(format!("-mfloat-abi={}", get_float_abi(target).value.name()));
    flags
}

impl Target<'_> {
    /// Whether the linker needs `--be8` for big-endian ARM: from Armv7 on, and for the M profile.
    pub fn needs_be8(self) -> bool {
        self.triple.is_arm_or_thumb() && (get_version_of(self.triple.arch_name()) >= 7 || self.triple.is_arm_m_class())
    }

    /// The major version of an ARM triple's architecture, or 0.
    pub fn get_arm_version(self) -> u32 {
        get_version_of(self.triple.arch_name())
    }

    /// Whether ARM has a register for the thread pointer.
    pub fn has_hardware_thread_pointer(self) -> bool {
        self.triple.sub_arch() == SubArch::Arm(ArmVersion::V6k)
            || (self.get_arm_version() >= 7 && !self.triple.is_arm_m_class())
    }
}
