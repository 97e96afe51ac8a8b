//! Parses a bracket expression, in which a backslash is an ordinary character.

use super::{ByteSet, Edge, Node};
use crate::source::Cursor;

const UNBALANCED: &str = "brackets ([ ]) not balanced";
const BAD_RANGE: &str = "invalid character range";
const BAD_CLASS: &str = "invalid character class";

/// The cursor stands after the `[`.
pub fn parse(cursor: &mut Cursor, ignore_case: bool) -> Result<Node, &'static str> {
    if cursor.eat("[:<:]]") {
        return Ok(Node::Edge(Edge::WordStart));
    } else if cursor.eat("[:>:]]") {
        return Ok(Node::Edge(Edge::WordEnd));
    }
    let negated = cursor.eat("^");
    let mut set = ByteSet::default();
    if matches!(cursor.peek(), Some(b']' | b'-')) {
        set.extend(cursor.pop());
    }
    while !matches!(cursor.rest, [] | [b']', ..] | [b'-', b']', ..]) {
        term(cursor, &mut set)?;
    }
    if cursor.eat("-") {
        set.extend([b'-']);
    }
    if !cursor.eat("]") {
        return Err(UNBALANCED);
    }
    let set = if ignore_case { set.with_both_cases() } else { set };
    Ok(Node::Byte(if negated { set.complement() } else { set }))
}

fn term(cursor: &mut Cursor, set: &mut ByteSet) -> Result<(), &'static str> {
    if cursor.starts_with("-") {
        return Err(BAD_RANGE);
    } else if cursor.eat("[:") {
        let member = class(cursor.take_while(|byte| byte.is_ascii_alphabetic()).rest).ok_or(BAD_CLASS)?;
        set.extend((0..128).filter(member));
        return if cursor.eat(":]") { Ok(()) } else { Err(BAD_CLASS) };
    } else if cursor.eat("[=") {
        set.extend([parse_collating_element(cursor, "=]")?]);
        return Ok(());
    }
    let first = symbol(cursor)?;
    let is_range = matches!(cursor.rest, [b'-', next, ..] if *next != b']') && cursor.eat("-");
    let last = if is_range { symbol(cursor)? } else { first };
    // LLVM compares the ends of a range as signed characters.
    let range = first as i8..=last as i8;
    if range.is_empty() {
        return Err(BAD_RANGE);
    }
    set.extend(range.map(|byte| byte as u8));
    Ok(())
}

fn symbol(cursor: &mut Cursor) -> Result<u8, &'static str> {
    if cursor.eat("[.") { parse_collating_element(cursor, ".]") } else { cursor.pop().ok_or(UNBALANCED) }
}

fn parse_collating_element(cursor: &mut Cursor, closer: &str) -> Result<u8, &'static str> {
    let length = memchr::memmem::find(cursor.rest, closer.as_bytes()).ok_or(UNBALANCED)?;
    let name = cursor.take(length).rest;
    cursor.eat(closer);
    match name {
        [byte] => Ok(*byte),
        b"newline" => Ok(b'\n'),
        b"carriage-return" => Ok(b'\r'),
        b"tab" => Ok(b'\t'),
        b"space" => Ok(b' '),
        b"hyphen" => Ok(b'-'),
        _ => Err("invalid collating element"),
    }
}

fn class(name: &[u8]) -> Option<fn(&u8) -> bool> {
    Some(match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| matches!(byte, b' ' | b'\t'),
        b"cntrl" => |byte| *byte != 0 && byte.is_ascii_control(),
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| matches!(byte, b' '..=b'~'),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    })
}
