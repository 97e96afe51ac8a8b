//! How floating-point values are passed.

use options::Opt as O;
use plan::{ArgList, WithOrigin};

use crate::Target;

pub const FLOAT_FLAGS: [O; 3] = [O::msoft_float, O::mhard_float, O::mfloat_abi_EQ];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatAbi {
    Soft,
    /// Floating-point instructions, with arguments in integer registers.
    SoftFp,
    Hard,
}

impl FloatAbi {
    pub fn name(self) -> &'static str {
        match self {
            Self::Soft => "soft",
            Self::SoftFp => "softfp",
            Self::Hard => "hard",
        }
    }
}

impl Target<'_> {
    /// What the flags request, if anything. An invalid name is reported, and gives `fallback`.
    pub(crate) fn get_explicit_float_abi(self, has_softfp: bool, fallback: FloatAbi) -> Option<WithOrigin<FloatAbi>> {
        let arg = self.args.last(FLOAT_FLAGS)?;
        let abi = match (arg.opt(), arg.value()) {
            (O::msoft_float, _) | (_, "soft") => FloatAbi::Soft,
            (O::mhard_float, _) | (_, "hard") => FloatAbi::Hard,
            (_, "softfp") if has_softfp => FloatAbi::SoftFp,
            (_, "") => return None,
            _ => {
                self.diagnostics.error(format!("invalid float ABI '{arg}'"));
                fallback
            }
        };
        Some(WithOrigin::new(abi, arg))
    }
}

pub fn add_float_abi(abi: WithOrigin<FloatAbi>, job_args: &mut ArgList) {
    job_args.push_if("-msoft-float", get_soft_float_origin(abi));
    job_args.pair("-mfloat-abi", if abi.value == FloatAbi::Hard { "hard" } else { "soft" }, abi.origin);
}

/// The origin, if there is no floating-point hardware.
pub fn get_soft_float_origin(abi: WithOrigin<FloatAbi>) -> Option<plan::Origin> {
    (abi.value == FloatAbi::Soft).then_some(abi.origin)
}
