//! The value and type of a numeric literal.

use opencl::Scalar;

/// The value and type of an integer literal, where `long` has 64 bits.
pub fn integer(text: &str) -> Option<(u64, Scalar)> {
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    let (radix, number) = match digits.strip_prefix("0x") {
        Some(number) => (16, number),
        None if digits.starts_with('0') => (8, digits),
        None => (10, digits),
    };
    let value = u64::from_str_radix(number, radix).ok()?;
    let candidates: &[Scalar] = match (&text[digits.len()..], radix) {
        ("", 10) => &[Scalar::Int, Scalar::Long],
        ("", _) => &[Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong],
        ("u", _) => &[Scalar::UInt, Scalar::ULong],
        ("l", 10) => &[Scalar::Long],
        ("l", _) => &[Scalar::Long, Scalar::ULong],
        ("ul" | "lu", _) => &[Scalar::ULong],
        _ => &[],
    };
    let holds = |kind: &&Scalar| u128::from(value) >> (kind.bits() - u32::from(kind.is_signed())) == 0;
    Some((value, *candidates.iter().find(holds)?))
}

/// The value and type of a decimal floating-point literal.
pub fn floating(text: &str) -> Option<(f64, Scalar)> {
    let (digits, kind) = match text.strip_suffix(['f', 'F']).zip(Some(Scalar::Float)) {
        Some(found) => found,
        None => text.strip_suffix(['h', 'H']).map_or((text, Scalar::Double), |digits| (digits, Scalar::Half)),
    };
    let value = if kind == Scalar::Float { digits.parse::<f32>().ok()?.into() } else { digits.parse::<f64>().ok()? };
    (digits.contains(['.', 'e', 'E']) && value.is_finite()).then_some((value, kind))
}
