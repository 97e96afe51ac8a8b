//! Keeps a substituted path one word, inside quotes or out.
//!
//! Each byte that the shell or a later substitution would act on travels as a private-use
//! character, and is turned back once the command has been split into words.

use std::ffi::{OsStr, OsString};

use bstr::ByteVec;

const FIRST_PLACEHOLDER: u32 = 0x10_FE00;

pub fn escape(text: impl AsRef<OsStr>) -> String {
    let placeholder = |byte: u8| char::from_u32(FIRST_PLACEHOLDER + u32::from(byte)).unwrap_or_default();
    let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-+=,:@".contains(&byte);
    text.as_ref()
        .as_encoded_bytes()
        .iter()
        .map(|&byte| if is_unreserved(byte) { char::from(byte) } else { placeholder(byte) })
        .collect()
}

pub fn unescape(text: &str) -> OsString {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match u8::try_from(u32::from(c).wrapping_sub(FIRST_PLACEHOLDER)) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into_os_string_lossy()
}
