//! Finds fixed text.

use memchr::memmem;

pub fn find_fixed(text: &[u8], needle: &[u8]) -> Option<usize> {
    find_near(text, needle).or_else(|| memmem::find(text, needle))
}

/// Most matches are near, and are found before a general searcher could be set up.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn find_near(text: &[u8], needle: &[u8]) -> Option<usize> {
    #[cfg(target_arch = "aarch64")]
    use memchr::arch::aarch64::neon::packedpair::Finder;
    use memchr::arch::all::packedpair::Pair;
    #[cfg(target_arch = "x86_64")]
    use memchr::arch::x86_64::avx2::packedpair::Finder;

    const NEAR: usize = 4096;
    // Lines of compiler output are much alike, and differ most in the last digits of their numbers.
    let start = &needle[..needle.len().min(u8::MAX.into())];
    let digit = start.windows(2).position(|pair| pair[0].is_ascii_digit() && !pair[1].is_ascii_digit());
    let last = start.len().checked_sub(1)?;
    let finder = Finder::with_pair(needle, Pair::with_indices(needle, digit.unwrap_or(0) as u8, last as u8)?)?;
    let near = &text[..text.len().min(NEAR)];
    (near.len() >= finder.min_haystack_len()).then(|| finder.find(near, needle))?
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn find_near(_: &[u8], _: &[u8]) -> Option<usize> {
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn agrees_with_str_find(padding in 0..5000usize, text in "[ab1]{0,80}", needle in "[ab1]{0,5}") {
            let text = " ".repeat(padding) + &text;
            prop_assert_eq!(super::find_fixed(text.as_bytes(), needle.as_bytes()), text.find(&needle));
        }
    }
}
