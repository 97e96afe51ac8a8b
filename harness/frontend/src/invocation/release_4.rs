//! Reads clang 4's `-cc1` flags as their successors.

use options::{Arg, Opt as O};

pub fn translate<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let successor = |&word: &&'a str| match word {
        "-fcuda-flush-denormals-to-zero" => "-fdenormal-fp-math-f32=preserve-sign",
        "-mdisable-fp-elim" => "-mframe-pointer=all",
        "-munwind-tables" => "-funwind-tables=2",
        _ => word,
    };
    words.iter().map(successor).collect()
}

/// Whether a flag that is known for clang 22 is known for clang 4 too.
pub fn is_known(arg: &Arg) -> bool {
    #[rustfmt::skip]
    const UNKNOWN: &[O] = &[
        O::O, O::Ofast, O::fdenormal_fp_math_EQ, O::ffast_math, O::ffinite_math_only, O::menable_no_infs, O::menable_no_nans,
        O::fno_signed_zeros, O::funsafe_math_optimizations, O::fno_builtin, O::ffreestanding, O::fno_jump_tables,
        O::fno_optimize_sibling_calls, O::msoft_float, O::fvisibility_EQ, O::fcuda_short_ptr, O::Qn,
    ];
    !arg.is(UNKNOWN)
}
