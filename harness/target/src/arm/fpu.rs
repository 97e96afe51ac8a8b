//! ARM's floating-point units and the features that each stands for.

use plan::Origin;

use crate::features::Features;
use crate::generated::arm::FPUS;

#[derive(PartialEq, Eq)]
pub struct Fpu {
    pub name: &'static str,
    pub version: Vfp,
    pub neon: Neon,
    pub restriction: Restriction,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vfp {
    None,
    V2,
    V3,
    V3Fp16,
    V4,
    V5,
    V5Fullfp16,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Neon {
    None,
    #[expect(clippy::enum_variant_names)]
    Neon,
    Crypto,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Restriction {
    None,
    /// Sixteen double registers.
    D16,
    /// The same, in single precision only.
    SpD16,
}

/// Each feature, off and on, with the least version and the greatest restriction that has it.
const LEVELS: &[([&str; 2], Vfp, Restriction)] = &[
    (["-vfp2", "+vfp2"], Vfp::V2, Restriction::D16),
    (["-vfp2sp", "+vfp2sp"], Vfp::V2, Restriction::SpD16),
    (["-vfp3", "+vfp3"], Vfp::V3, Restriction::None),
    (["-vfp3d16", "+vfp3d16"], Vfp::V3, Restriction::D16),
    (["-vfp3d16sp", "+vfp3d16sp"], Vfp::V3, Restriction::SpD16),
    (["-vfp3sp", "+vfp3sp"], Vfp::V3, Restriction::None),
    (["-fp16", "+fp16"], Vfp::V3Fp16, Restriction::SpD16),
    (["-vfp4", "+vfp4"], Vfp::V4, Restriction::None),
    (["-vfp4d16", "+vfp4d16"], Vfp::V4, Restriction::D16),
    (["-vfp4d16sp", "+vfp4d16sp"], Vfp::V4, Restriction::SpD16),
    (["-vfp4sp", "+vfp4sp"], Vfp::V4, Restriction::None),
    (["-fp-armv8", "+fp-armv8"], Vfp::V5, Restriction::None),
    (["-fp-armv8d16", "+fp-armv8d16"], Vfp::V5, Restriction::D16),
    (["-fp-armv8d16sp", "+fp-armv8d16sp"], Vfp::V5, Restriction::SpD16),
    (["-fp-armv8sp", "+fp-armv8sp"], Vfp::V5, Restriction::None),
    (["-fullfp16", "+fullfp16"], Vfp::V5Fullfp16, Restriction::SpD16),
    (["-fp64", "+fp64"], Vfp::V2, Restriction::D16),
    (["-d32", "+d32"], Vfp::V3, Restriction::None),
];

impl Fpu {
    pub fn none() -> &'static Self {
        &FPUS[0]
    }

    pub fn parse(name: &str) -> Option<&'static Self> {
        let name = match name {
            "vfp2" => "vfpv2",
            "vfp3" => "vfpv3",
            "vfp4" => "vfpv4",
            "vfp3-d16" => "vfpv3-d16",
            "vfp4-d16" | "fp4-dp-d16" | "fpv4-dp-d16" => "vfpv4-d16",
            "fp4-sp-d16" | "vfpv4-sp-d16" => "fpv4-sp-d16",
            "fp5-sp-d16" => "fpv5-sp-d16",
            "fp5-dp-d16" | "fpv5-dp-d16" => "fpv5-d16",
            "neon-vfpv3" => "neon",
            _ => name,
        };
        FPUS.iter().find(|fpu| fpu.name == name)
    }

    pub fn has_doubles(&self) -> bool {
        self != Self::none() && self.restriction != Restriction::SpD16
    }

    /// The unit that differs from this one at most in its precision.
    pub fn with_doubles(&'static self, doubles: bool) -> Option<&'static Self> {
        let shape = |fpu: &Self| (fpu.version, fpu.neon, fpu.restriction == Restriction::None);
        let mut candidates = std::iter::once(self).chain(FPUS).filter(|_| self != Self::none());
        candidates.find(|fpu| {
            fpu.has_doubles() == doubles
                && if doubles { shape(fpu) == shape(self) } else { fpu.version == self.version }
        })
    }

    pub fn render(&self, features: &mut Features, origin: Origin) {
        let levels = LEVELS.iter().map(|&(arguments, version, restriction)| {
            (arguments, self.version >= version && self.restriction <= restriction)
        });
        let has_crypto = self.neon == Neon::Crypto;
        let vectors = [
            (["-neon", "+neon"], self.neon >= Neon::Neon),
            (["-sha2", "+sha2"], has_crypto),
            (["-aes", "+aes"], has_crypto),
        ];
        features.extend(levels.chain(vectors).map(|(arguments, on)| arguments[usize::from(on)]), origin);
    }
}
