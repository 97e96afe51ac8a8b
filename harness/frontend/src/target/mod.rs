//! What the frontend knows of a target: its data layout, its types and how it passes them.

mod features;
mod generated;

use opencl::Scalar;
use options::{Args, Opt as O};
use plan::Refusal;
use triple::{Arch, Environment, Os, Triple};

use crate::Dialect;

const X86_SPACES: &str = "p270:32:32-p271:32:32-p272:64:64";
const GPU_VECTORS: &str = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

pub struct Target {
    pub triple: Triple,
    /// The target whose C types are in force: the host's on the device side of an offload.
    types: Triple,
    has_apple_calls: bool,
    pub layout: String,
    /// The value of the `target-features` attribute.
    pub features: String,
    /// The calling convention of an ordinary function, with a space after it.
    pub convention: &'static str,
}

impl Target {
    pub fn new(args: &Args, is_device: bool, dialect: Dialect) -> Result<Self, Refusal> {
        let read = |option| args.value(option).map(|text| Triple::new(triple::normalize(text)));
        let triple = read(O::triple).unwrap_or_else(|| Triple::new("x86_64-unknown-linux-gnu"));
        let types = read(O::aux_triple).filter(|_| is_device).unwrap_or_else(|| triple.clone());
        let unknown = || Refusal::new(format!("-cc1 for the target {}", triple.as_str()));
        let layout = match dialect {
            Dialect::Clang22 | Dialect::Clang23 => layout(&triple, args),
            Dialect::Clang4 => layout_4(&triple).map(str::to_owned),
        };
        let layout = layout.filter(|_| is_modeled(&triple) && is_modeled(&types)).ok_or_else(unknown)?;
        if types.is_64_bit() != triple.is_64_bit() || types.is_x32() && is_device {
            return Err(Refusal::new("-cc1 for a device whose pointers differ from its host's"));
        }
        let is_hosts = |cpu| match types.arch() {
            Arch::X86 | Arch::X86_64 => {
                generated::X86_CPUS.iter().any(|own| own.0 == cpu && (own.1 || !types.is_64_bit()))
            }
            _ => types.is_aarch64() && generated::AARCH64_CPUS.contains(&cpu),
        };
        if let Some(cpu) = args.value(O::aux_target_cpu).filter(|&cpu| is_device && !is_hosts(cpu)) {
            return Err(Refusal::new(format!("-cc1 -aux-target-cpu {cpu}")));
        }
        let convention = convention(&triple, args).ok_or_else(|| Refusal::new("-cc1 with this -target-abi"))?;
        let has_apple_calls = args.value(O::target_abi) == Some("darwinpcs");
        Ok(Self {
            features: features::list(&triple, args, dialect)?,
            triple,
            types,
            has_apple_calls,
            layout,
            convention,
        })
    }

    pub fn pointer_bytes(&self) -> u32 {
        if self.triple.is_64_bit() && !self.triple.is_x32() { 8 } else { 4 }
    }

    pub fn kernel_convention(&self) -> &'static str {
        match self.triple.arch() {
            Arch::Nvptx | Arch::Nvptx64 => "ptx_kernel ",
            Arch::AmdGcn => "amdgpu_kernel ",
            _ => "spir_kernel ",
        }
    }

    /// The width of a type of C or C++.
    pub fn bits(&self, scalar: Scalar) -> u32 {
        match scalar {
            Scalar::Long | Scalar::ULong if self.types.is_windows() => 32,
            Scalar::Long | Scalar::ULong => 8 * self.pointer_bytes(),
            _ => scalar.bits(),
        }
    }

    pub fn wchar_bytes(&self) -> u32 {
        if self.types.is_windows() { 2 } else { 4 }
    }

    pub fn has_feature(&self, signed: &str) -> bool {
        self.features.split(',').any(|own| own == signed)
    }

    pub fn limits_thread_alignment(&self) -> bool {
        self.types.is_windows() && self.types.is_x86() && !self.triple.is_nvptx()
    }

    /// How `ptrdiff_t` and `size_t` are spelled.
    pub fn size_types(&self) -> (&'static str, &'static str) {
        match self.pointer_bytes() {
            4 => ("int", "unsigned int"),
            _ if self.types.is_windows() => ("long long", "unsigned long long"),
            _ => ("long", "unsigned long"),
        }
    }

    pub fn can_tune_for(&self, cpu: &str) -> bool {
        let is_x86 = generated::X86_CPUS.iter().any(|own| own.0 == cpu) && !cpu.starts_with("x86-64-v");
        let is_aarch64 = generated::AARCH64_CPUS.contains(&cpu);
        self.triple.is_x86() && (is_x86 || cpu == "generic") || self.triple.is_aarch64() && is_aarch64
    }

    /// Whether an argument narrower than `int` is widened to one.
    pub fn extends(&self, scalar: Scalar) -> bool {
        match self.triple.arch() {
            _ if scalar.bits() >= 32 || scalar.is_float() => false,
            Arch::X86_64 if self.triple.is_windows() => scalar == Scalar::Bool,
            Arch::AArch64 | Arch::AArch64Be => self.has_apple_calls,
            _ => true,
        }
    }
}

fn is_modeled(triple: &Triple) -> bool {
    let is_plain = matches!(triple.os(), Os::Unknown | Os::Linux | Os::FreeBsd) && triple.is_elf();
    let is_windows = (triple.is_windows_msvc() || triple.is_windows_gnu()) && triple.is_coff();
    let is_mac = triple.is_macos() && triple.is_macho() && triple.is_64_bit();
    match triple.arch() {
        Arch::Nvptx | Arch::Nvptx64 => matches!(triple.os(), Os::Unknown | Os::Cuda | Os::Nvcl),
        Arch::AmdGcn => matches!(triple.os(), Os::Unknown | Os::AmdHsa),
        Arch::Spir | Arch::Spir64 | Arch::SpirV32 | Arch::SpirV64 => {
            triple.os() == Os::Unknown && !triple.has_environment() || triple.as_str().ends_with("-unknown-unknown")
        }
        _ if triple.is_arm64e() || triple.is_arm64ec() || triple.environment() == Environment::GnuIlp32 => false,
        Arch::X86 | Arch::X86_64 | Arch::AArch64 | Arch::Thumb => is_plain || is_windows || is_mac,
        Arch::AArch64Be | Arch::Arm | Arch::ArmEb | Arch::ThumbEb => is_plain,
        _ => false,
    }
}

fn layout(triple: &Triple, args: &Args) -> Option<String> {
    let order = if triple.is_little_endian() { 'e' } else { 'E' };
    let names = if triple.is_coff() {
        'w'
    } else if triple.is_macho() {
        'o'
    } else {
        'e'
    };
    let short = if args.has(O::fcuda_short_ptr) { "p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32" } else { "p6:32:32" };
    let nvptx = "i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
    Some(match triple.arch() {
        Arch::X86_64 => {
            let pointer = if triple.is_x32() { "p:32:32-" } else { "" };
            format!("e-m:{names}-{pointer}{X86_SPACES}-i64:64-i128:128-f80:128-n8:16:32:64-S128")
        }
        Arch::X86 if triple.is_windows() => {
            let extended = if triple.is_windows_msvc() { 128 } else { 32 };
            format!("e-m:x-p:32:32-{X86_SPACES}-i64:64-i128:128-f80:{extended}-n8:16:32-a:0:32-S32")
        }
        Arch::X86 => format!("e-m:e-p:32:32-{X86_SPACES}-i128:128-f64:32:64-f80:32-n8:16:32-S128"),
        Arch::AArch64 | Arch::AArch64Be => {
            let small = match names {
                'e' => "i8:8:32-i16:16:32-",
                'w' => "p:64:64-i32:32-",
                _ => "",
            };
            format!("{order}-m:{names}-{X86_SPACES}-{small}i64:64-i128:128-n32:64-S128-Fn32")
        }
        _ if triple.is_arm_or_thumb() => format!("{order}-m:{names}-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"),
        Arch::Nvptx => format!("e-p:32:32-p6:32:32-p7:32:32-{nvptx}"),
        Arch::Nvptx64 => format!("e-{short}-{nvptx}"),
        Arch::AmdGcn => format!(
            "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-\
             p9:192:256:256:32-i64:64-{GPU_VECTORS}-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
        ),
        Arch::Spir | Arch::Spir64 | Arch::SpirV32 | Arch::SpirV64 => {
            let pointer = if triple.is_64_bit() { "" } else { "p:32:32-" };
            format!("e-{pointer}i64:64-{GPU_VECTORS}-{}G1", if triple.is_spirv() { "n8:16:32:64-" } else { "" })
        }
        _ => return None,
    })
}

fn layout_4(triple: &Triple) -> Option<&'static str> {
    match triple.arch() {
        Arch::Nvptx => Some("e-p:32:32-i64:64-v16:16-v32:32-n16:32:64"),
        Arch::Nvptx64 => Some("e-i64:64-v16:16-v32:32-n16:32:64"),
        Arch::X86_64 if triple.is_linux() && !triple.is_x32() => Some("e-m:e-i64:64-f80:128-n8:16:32:64-S128"),
        _ => None,
    }
}

fn convention(triple: &Triple, args: &Args) -> Option<&'static str> {
    let abi = args.value(O::target_abi);
    if !triple.is_arm_or_thumb() {
        let default = triple.is_aarch64().then_some(if triple.is_darwin() { "darwinpcs" } else { "aapcs" });
        let is_spir = triple.is_spir() || triple.is_spirv();
        return (abi.is_none() || abi == default).then_some(if is_spir { "spir_func " } else { "" });
    }
    use Environment::*;
    let is_hard = matches!(triple.environment(), EabiHf | GnuEabiHf | GnuEabiHfT64 | MuslEabiHf);
    let is_soft = matches!(triple.environment(), Eabi | GnuEabi | GnuEabiT64 | MuslEabi | Android);
    let wants_hard = args.value(O::mfloat_abi).map_or(is_hard, |abi| abi == "hard" || abi != "soft" && is_hard);
    // A convention is written only where it differs from the one that the triple implies.
    match abi {
        None if triple.environment() == Gnu => None,
        None | Some("aapcs" | "aapcs-linux") if triple.is_windows() => Some("arm_aapcs_vfpcc "),
        None | Some("aapcs" | "aapcs-linux") if wants_hard => Some(if is_hard { "" } else { "arm_aapcs_vfpcc " }),
        None | Some("aapcs" | "aapcs-linux") => Some(if is_soft { "" } else { "arm_aapcscc " }),
        _ => None,
    }
}
