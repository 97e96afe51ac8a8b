//! Cuts a pattern's text roughly into its parts, for explanations; matching does not depend on it.

use memchr::memmem::find;

use crate::source::Cursor;

pub enum Segment<'a> {
    Text(&'a [u8]),
    Regex(&'a [u8]),
    Block(Cursor<'a>),
}

pub fn segments(mut pattern: Cursor<'_>) -> impl Iterator<Item = Segment<'_>> {
    std::iter::from_fn(move || {
        let Some((_, closer)) = [("{{", "}}"), ("[[", "]]")].into_iter().find(|(opener, _)| pattern.eat(opener)) else {
            let length = ["{{", "[["].iter().filter_map(|opener| find(pattern.rest, opener.as_bytes())).min();
            return (!pattern.is_empty()).then(|| Segment::Text(pattern.take(length.unwrap_or(usize::MAX)).rest));
        };
        let inside = pattern.take(find(pattern.rest, closer.as_bytes()).unwrap_or(usize::MAX));
        pattern.eat(closer);
        Some(if closer == "}}" { Segment::Regex(inside.rest) } else { Segment::Block(inside) })
    })
}
