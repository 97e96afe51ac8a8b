//! What the floating-point flags come to.

use std::fmt;

use options::Opt as O;

use crate::invocation::Invocation;

/// How denormal results and operands are treated.
#[derive(Clone, Copy, PartialEq)]
pub struct Denormals<'a> {
    results: &'a str,
    operands: &'a str,
}

impl<'a> Denormals<'a> {
    pub const IEEE: Self = Self { results: "ieee", operands: "ieee" };

    fn parse(text: &'a str) -> Self {
        let (results, operands) = text.split_once(',').unwrap_or((text, text));
        Self { results, operands }
    }

    /// clang counts `dynamic` as flushing.
    pub fn flushes(self) -> bool {
        self.results != "ieee"
    }
}

impl fmt::Display for Denormals<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{}", self.results, self.operands)
    }
}

pub struct Float<'a> {
    pub denormals: Denormals<'a>,
    /// The mode for `float` alone.
    pub single_denormals: Denormals<'a>,
    pub no_infinities: bool,
    pub no_nans: bool,
    pub no_signed_zeros: bool,
}

impl<'a> Float<'a> {
    pub fn of(invocation: &'a Invocation) -> Self {
        let denormals = invocation.value(O::fdenormal_fp_math_EQ).map_or(Denormals::IEEE, Denormals::parse);
        let is_finite =
            invocation.has([O::ffast_math, O::ffinite_math_only, O::cl_finite_math_only, O::cl_fast_relaxed_math]);
        Self {
            denormals,
            single_denormals: invocation.value(O::fdenormal_fp_math_f32_EQ).map_or(denormals, Denormals::parse),
            no_infinities: is_finite || invocation.has(O::menable_no_infs),
            no_nans: is_finite || invocation.has(O::menable_no_nans),
            no_signed_zeros: invocation.has([
                O::ffast_math,
                O::funsafe_math_optimizations,
                O::fno_signed_zeros,
                O::cl_no_signed_zeros,
                O::cl_fast_relaxed_math,
                O::cl_unsafe_math_optimizations,
            ]),
        }
    }

    /// The attribute of a floating-point parameter, with a space before it.
    pub fn excluded_classes(&self) -> &'static str {
        match (self.no_nans, self.no_infinities) {
            (true, true) => " nofpclass(nan inf)",
            (true, false) => " nofpclass(nan)",
            (false, true) => " nofpclass(inf)",
            (false, false) => "",
        }
    }
}
