//! Architectures and sub-architectures, their spellings and their relatives.

use crate::arm::{self, ArmVersion};

/// The first component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Arch {
    #[default]
    Unknown,
    X86_64,
    X86,
    AArch64,
    AArch64Be,
    AArch64_32,
    Arm,
    ArmEb,
    Thumb,
    ThumbEb,
    RiscV32,
    RiscV64,
    RiscV32Be,
    RiscV64Be,
    Ppc,
    PpcLe,
    Ppc64,
    Ppc64Le,
    Mips,
    MipsEl,
    Mips64,
    Mips64El,
    SystemZ,
    Sparc,
    SparcEl,
    SparcV9,
    LoongArch32,
    LoongArch64,
    Wasm32,
    Wasm64,
    Nvptx,
    Nvptx64,
    AmdGcn,
    R600,
    Arc,
    Avr,
    BpfEl,
    BpfEb,
    Csky,
    Hexagon,
    M68k,
    Msp430,
    Tce,
    TceLe,
    XCore,
    Xtensa,
    Amdil,
    Amdil64,
    Hsail,
    Hsail64,
    Spir,
    Spir64,
    SpirV,
    SpirV32,
    SpirV64,
    Dxil,
    Kalimba,
    Shave,
    Lanai,
    RenderScript32,
    RenderScript64,
    Ve,
}

/// What the first component says beyond its architecture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SubArch {
    #[default]
    None,
    Arm(ArmVersion),
    Arm64e,
    Arm64ec,
    AArch64Lfi,
    Kalimba(u8),
    MipsR6,
    PpcSpe,
    /// SPIR-V 1.x.
    SpirV(u8),
    /// DXIL 1.x.
    Dxil(u8),
}

impl Arch {
    /// The spellings of each architecture, the canonical one first. ARM's versions are in [`arm::ARCHITECTURES`].
    pub const NAMES: &[(Self, &[&str])] = &[
        (Self::X86_64, &["x86_64", "amd64", "x86_64h"]),
        (Self::X86, &["i386", "i486", "i586", "i686", "i786", "i886", "i986"]),
        (Self::AArch64, &["aarch64", "arm64", "arm64e", "arm64ec", "aarch64_lfi"]),
        (Self::AArch64Be, &["aarch64_be"]),
        (Self::AArch64_32, &["aarch64_32", "arm64_32"]),
        (Self::Arm, &["arm", "xscale"]),
        (Self::ArmEb, &["armeb", "xscaleeb"]),
        (Self::Thumb, &["thumb"]),
        (Self::ThumbEb, &["thumbeb"]),
        (Self::RiscV32, &["riscv32"]),
        (Self::RiscV64, &["riscv64"]),
        (Self::RiscV32Be, &["riscv32be"]),
        (Self::RiscV64Be, &["riscv64be"]),
        (Self::Ppc, &["powerpc", "powerpcspe", "ppc", "ppc32"]),
        (Self::PpcLe, &["powerpcle", "ppcle", "ppc32le"]),
        (Self::Ppc64, &["powerpc64", "ppu", "ppc64"]),
        (Self::Ppc64Le, &["powerpc64le", "ppc64le"]),
        (Self::Mips, &["mips", "mipseb", "mipsallegrex", "mipsisa32r6", "mipsr6"]),
        (Self::MipsEl, &["mipsel", "mipsallegrexel", "mipsisa32r6el", "mipsr6el"]),
        (Self::Mips64, &["mips64", "mips64eb", "mipsn32", "mipsisa64r6", "mips64r6", "mipsn32r6"]),
        (Self::Mips64El, &["mips64el", "mipsn32el", "mipsisa64r6el", "mips64r6el", "mipsn32r6el"]),
        (Self::SystemZ, &["s390x", "systemz"]),
        (Self::Sparc, &["sparc"]),
        (Self::SparcEl, &["sparcel"]),
        (Self::SparcV9, &["sparcv9", "sparc64"]),
        (Self::LoongArch32, &["loongarch32"]),
        (Self::LoongArch64, &["loongarch64"]),
        (Self::Wasm32, &["wasm32"]),
        (Self::Wasm64, &["wasm64"]),
        (Self::Nvptx, &["nvptx"]),
        (Self::Nvptx64, &["nvptx64"]),
        (Self::AmdGcn, &["amdgcn"]),
        (Self::R600, &["r600"]),
        (Self::Arc, &["arc"]),
        (Self::Avr, &["avr"]),
        (Self::BpfEl, &["bpfel", "bpf_le", "bpf"]),
        (Self::BpfEb, &["bpfeb", "bpf_be"]),
        (Self::Csky, &["csky"]),
        (Self::Hexagon, &["hexagon"]),
        (Self::M68k, &["m68k"]),
        (Self::Msp430, &["msp430"]),
        (Self::Tce, &["tce"]),
        (Self::TceLe, &["tcele"]),
        (Self::XCore, &["xcore"]),
        (Self::Xtensa, &["xtensa"]),
        (Self::Amdil, &["amdil"]),
        (Self::Amdil64, &["amdil64"]),
        (Self::Hsail, &["hsail"]),
        (Self::Hsail64, &["hsail64"]),
        (Self::Spir, &["spir"]),
        (Self::Spir64, &["spir64"]),
        (Self::SpirV, &["spirv", "spirv1.5", "spirv1.6"]),
        (
            Self::SpirV32,
            &[
                "spirv32",
                "spirv32v1.0",
                "spirv32v1.1",
                "spirv32v1.2",
                "spirv32v1.3",
                "spirv32v1.4",
                "spirv32v1.5",
                "spirv32v1.6",
            ],
        ),
        (
            Self::SpirV64,
            &[
                "spirv64",
                "spirv64v1.0",
                "spirv64v1.1",
                "spirv64v1.2",
                "spirv64v1.3",
                "spirv64v1.4",
                "spirv64v1.5",
                "spirv64v1.6",
            ],
        ),
        (
            Self::Dxil,
            &[
                "dxil", "dxilv1.0", "dxilv1.1", "dxilv1.2", "dxilv1.3", "dxilv1.4", "dxilv1.5", "dxilv1.6", "dxilv1.7",
                "dxilv1.8", "dxilv1.9",
            ],
        ),
        (Self::Kalimba, &["kalimba", "kalimba3", "kalimba4", "kalimba5"]),
        (Self::Shave, &["shave"]),
        (Self::Lanai, &["lanai"]),
        (Self::RenderScript32, &["renderscript32"]),
        (Self::RenderScript64, &["renderscript64"]),
        (Self::Ve, &["ve"]),
    ];

    /// The 32-bit and 64-bit forms of one architecture. The first row that holds an architecture decides.
    const WIDTHS: &[(Self, Self)] = &[
        (Self::X86, Self::X86_64),
        (Self::Arm, Self::AArch64),
        (Self::ArmEb, Self::AArch64Be),
        (Self::Thumb, Self::AArch64),
        (Self::ThumbEb, Self::AArch64Be),
        (Self::AArch64_32, Self::AArch64),
        (Self::Amdil, Self::Amdil64),
        (Self::Hsail, Self::Hsail64),
        (Self::LoongArch32, Self::LoongArch64),
        (Self::Mips, Self::Mips64),
        (Self::MipsEl, Self::Mips64El),
        (Self::Nvptx, Self::Nvptx64),
        (Self::Ppc, Self::Ppc64),
        (Self::PpcLe, Self::Ppc64Le),
        (Self::RenderScript32, Self::RenderScript64),
        (Self::RiscV32, Self::RiscV64),
        (Self::RiscV32Be, Self::RiscV64Be),
        (Self::Sparc, Self::SparcV9),
        (Self::Spir, Self::Spir64),
        (Self::SpirV32, Self::SpirV64),
        (Self::SpirV32, Self::SpirV),
        (Self::Wasm32, Self::Wasm64),
    ];

    /// The little-endian and big-endian forms of one architecture.
    const ORDERS: &[(Self, Self)] = &[
        (Self::AArch64, Self::AArch64Be),
        (Self::BpfEl, Self::BpfEb),
        (Self::MipsEl, Self::Mips),
        (Self::Mips64El, Self::Mips64),
        (Self::PpcLe, Self::Ppc),
        (Self::Ppc64Le, Self::Ppc64),
        (Self::RiscV32, Self::RiscV32Be),
        (Self::RiscV64, Self::RiscV64Be),
        (Self::SparcEl, Self::Sparc),
        (Self::TceLe, Self::Tce),
    ];

    pub fn parse(text: &str) -> Self {
        match Self::NAMES.iter().find(|(_, names)| names.contains(&text)) {
            Some(&(arch, _)) => arch,
            None if text.starts_with("kalimba") => Self::Kalimba,
            None => arm::parse_arch(text),
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(arch, _)| arch == self).map_or("unknown", |(_, names)| names[0])
    }

    /// The canonical name of this architecture with `sub`, where there is a special one.
    pub fn name_with(self, sub: SubArch) -> &'static str {
        let special: &[&str] = match (self, sub) {
            (Self::Mips | Self::MipsEl | Self::Mips64 | Self::Mips64El, SubArch::MipsR6) => {
                &["mipsisa32r6", "mipsisa32r6el", "mipsisa64r6", "mipsisa64r6el"]
            }
            (Self::AArch64, SubArch::Arm64e) => return "arm64e",
            (Self::AArch64, SubArch::Arm64ec) => return "arm64ec",
            (Self::AArch64, SubArch::AArch64Lfi) => return "aarch64_lfi",
            (Self::SpirV, SubArch::SpirV(minor)) => return SPIRV_NAMES.get(usize::from(minor)).unwrap_or(&"spirv"),
            (Self::Dxil, SubArch::None) => return "dxilv1.0",
            (Self::Dxil, SubArch::Dxil(_)) => {
                Self::NAMES.iter().find(|(arch, _)| *arch == self).map_or(&[], |(_, names)| names)
            }
            _ => &[],
        };
        special
            .iter()
            .find(|name| Self::parse(name) == self && SubArch::parse(name) == sub)
            .copied()
            .unwrap_or_else(|| self.name())
    }

    /// The width of a pointer in bits; 0 for an unknown architecture.
    pub fn pointer_width(self) -> u32 {
        match self {
            Self::Unknown => 0,
            Self::Avr | Self::Msp430 => 16,
            Self::AmdGcn | Self::BpfEb | Self::BpfEl | Self::SystemZ | Self::Ve => 64,
            _ if Self::WIDTHS.iter().any(|&(_, wide)| wide == self) => 64,
            _ => 32,
        }
    }

    pub fn is_little_endian(self) -> bool {
        !matches!(
            self,
            Self::Unknown
                | Self::Arc
                | Self::ArmEb
                | Self::ThumbEb
                | Self::Lanai
                | Self::M68k
                | Self::SparcV9
                | Self::SystemZ
        ) && !Self::ORDERS.iter().any(|&(_, big)| big == self)
    }

    pub(crate) fn with_width(self, width: u32) -> Self {
        match self {
            Self::SpirV if width == 64 => Self::SpirV64,
            _ if self.pointer_width() == width => self,
            _ => self.relative(Self::WIDTHS),
        }
    }

    pub(crate) fn with_order(self, little: bool) -> Self {
        if self.is_little_endian() == little { self } else { self.relative(Self::ORDERS) }
    }

    fn relative(self, pairs: &[(Self, Self)]) -> Self {
        let pair = pairs.iter().find(|&&(first, second)| first == self || second == self);
        pair.map_or(Self::Unknown, |&(first, second)| if first == self { second } else { first })
    }
}

const SPIRV_NAMES: &[&str] = &["spirv1.0", "spirv1.1", "spirv1.2", "spirv1.3", "spirv1.4", "spirv1.5", "spirv1.6"];

impl SubArch {
    pub fn parse(text: &str) -> Self {
        let last_digit = |before: &str, most: u8| {
            let (&digit, rest) = text.as_bytes().split_last()?;
            digit.checked_sub(b'0').filter(|&value| value <= most && rest.ends_with(before.as_bytes()))
        };
        match text {
            "x86_64" | "i386" | "i686" => Self::None,
            "powerpcspe" => Self::PpcSpe,
            "arm64e" => Self::Arm64e,
            "arm64ec" => Self::Arm64ec,
            "aarch64_lfi" => Self::AArch64Lfi,
            _ if text.starts_with("mips") && (text.ends_with("r6") || text.ends_with("r6el")) => Self::MipsR6,
            _ if text.starts_with("spirv") => last_digit("v1.", 6).map_or(Self::None, Self::SpirV),
            _ if text.starts_with("dxil") => last_digit("v1.", 9).map_or(Self::None, Self::Dxil),
            // LLVM looks for Kalimba's versions only in names that are malformed for ARM, so `kalimba3` has none.
            _ if arm::canonical_name(text).is_empty() => {
                last_digit("kalimba", 5).filter(|&version| version >= 3).map_or(Self::None, Self::Kalimba)
            }
            _ => arm::Architecture::parse(arm::canonical_name(text))
                .and_then(|found| found.sub_arch)
                .map_or(Self::None, Self::Arm),
        }
    }
}
