//! How much care complex multiplication and division take.

use options::{Arg, Opt as O, Warning};
use plan::ArgList;

use crate::tools::cc1::Cc1Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    Full,
    Improved,
    Promoted,
    Basic,
}

const NAMES: [(Range, &str); 4] =
    [(Range::Full, "full"), (Range::Improved, "improved"), (Range::Promoted, "promoted"), (Range::Basic, "basic")];

/// An earlier option, and a later one that may override it without a warning.
const EXPECTED_OVERRIDES: &[[O; 2]] = &[
    [O::fcx_limited_range, O::fno_cx_limited_range],
    [O::fno_cx_limited_range, O::fcx_limited_range],
    [O::fcx_fortran_rules, O::fno_cx_fortran_rules],
    [O::fno_cx_fortran_rules, O::fcx_fortran_rules],
    [O::ffast_math, O::fno_fast_math],
    [O::ffp_model_EQ, O::ffast_math],
    [O::ffp_model_EQ, O::fno_fast_math],
    [O::ffp_model_EQ, O::ffp_model_EQ],
    [O::fcomplex_arithmetic_EQ, O::fcomplex_arithmetic_EQ],
];

fn get_name(range: Option<Range>) -> &'static str {
    NAMES.iter().find(|row| Some(row.0) == range).map_or("none", |row| row.1)
}

/// The range in force, and the option that set it.
#[derive(Default)]
pub struct ComplexRange(Option<(Range, Arg)>);

impl ComplexRange {
    /// Returns whether `arg` is one of the options that set nothing else.
    pub fn apply(&mut self, cc1: &Cc1Context, arg: &Arg) -> bool {
        let range = match arg.opt() {
            O::fcx_limited_range => Some(Range::Basic),
            O::fcx_fortran_rules => Some(Range::Improved),
            O::fno_cx_limited_range | O::fno_cx_fortran_rules => Some(Range::Full),
            O::fcomplex_arithmetic_EQ => NAMES.iter().find(|row| row.1 == arg.value()).map(|row| row.0),
            _ => return false,
        };
        if range.is_some() {
            self.set(cc1, arg, range)
        } else {
            cc1.diagnostics.report_unsupported_argument(arg, arg.value())
        }
        true
    }

    pub fn set(&mut self, cc1: &Cc1Context, arg: &Arg, range: Option<Range>) {
        if let Some((old, by)) = &self.0
            && Some(*old) != range
            && !EXPECTED_OVERRIDES.contains(&[by.opt(), arg.opt()])
        {
            let [earlier, later] =
                [by, arg].map(|arg| arg.spelling() + if arg.is(O::Ofast) { "" } else { arg.value() });
            let (old, new) = (get_name(Some(*old)), get_name(range));
            let text = format!(
                "'{later}' sets complex range to \"{new}\" overriding the setting of \"{old}\" that was implied by '{earlier}'"
            );
            cc1.diagnostics.warn(Warning::OverridingComplexRange, text);
        }
        self.0 = range.map(|range| (range, arg.clone()));
    }

    /// `-fno-fast-math`. The full range is the default, so to lose it is no loss.
    pub fn cancel(&mut self, cc1: &Cc1Context, arg: &Arg) {
        self.0.take_if(|(range, _)| *range == Range::Full);
        self.set(cc1, arg, None);
    }

    pub fn render(&self, cc1: &Cc1Context, job_args: &mut ArgList) {
        if let Some((range, arg)) = &self.0 {
            let name = get_name(Some(*range));
            job_args.push(format!("-complex-range={name}"), arg);
            job_args.push_if(format!("-fcomplex-arithmetic={name}"), cc1.args.last(O::fcomplex_arithmetic_EQ));
        }
        for opt in [O::fcx_limited_range, O::fcx_fortran_rules, O::fno_cx_limited_range, O::fno_cx_fortran_rules] {
            cc1.args.render_last(opt, job_args);
        }
    }
}
