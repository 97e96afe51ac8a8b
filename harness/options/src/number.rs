//! Numbers in option values, read as LLVM reads them: no plus sign and no spaces.

pub fn decimal<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Also takes `0x`, `0b`, `0o` and a leading zero for octal.
pub fn any_radix<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let prefixes = [("0x", 16), ("0X", 16), ("0b", 2), ("0B", 2), ("0o", 8), ("0", 8)];
    let split = prefixes.iter().find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, *radix)));
    let (digits, radix) = split.filter(|_| text != "0").unwrap_or((text, 10));
    let value = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    T::try_from(sign * i128::from(value)).ok()
}
