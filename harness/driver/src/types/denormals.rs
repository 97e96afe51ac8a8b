//! The denormal floating-point modes of `-fdenormal-fp-math=`.

use std::fmt;
/// What happens to denormal results, then to denormal operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Denormals([&'static str; 2]);

impl Denormals {
    pub const IEEE: Self = Self(["ieee"; 2]);
    pub const INVALID: Self = Self([""; 2]);
    pub const FLUSH: Self = Self(["preserve-sign"; 2]);

    pub fn parse(text: &str) -> Option<Self> {
        let mode =
            |name: &str| ["ieee", "preserve-sign", "positive-zero", "dynamic"].into_iter().find(|mode| *mode == name);
        let (results, operands) = text.split_once(',').unwrap_or((text, ""));
        let results = if results.is_empty() { "ieee" } else { mode(results)? };
        Some(Self([results, if operands.is_empty() { results } else { mode(operands)? }]))
    }
}

impl fmt::Display for Denormals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{}", self.0[0], self.0[1])
    }
}
