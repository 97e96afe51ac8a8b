//! Reads text files as editors and shells save them.

use std::io::Read;
use std::path::Path;

use crate::FileError;

const MAX_FILE_BYTES: u64 = 16 << 20;

/// The file's text, without a byte order mark and with plain line endings.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| FileError::new(path, error))? as u64 > MAX_FILE_BYTES {
        return Err(FileError::new(path, "the file is larger than 16 MiB"));
    }
    decode_text(&bytes, path)
}

pub fn decode_text(bytes: &[u8], path: &Path) -> Result<String, FileError> {
    let text = decode(bytes).ok_or_else(|| {
        let valid = str::from_utf8(bytes).err().map_or(0, |error| error.valid_up_to());
        FileError::at(path, bytes[..valid].iter().filter(|byte| **byte == b'\n').count() + 1, "the text is not UTF-8")
    })?;
    Ok(text.replace("\r\n", "\n"))
}

/// Decodes UTF-8, or UTF-16 after a byte order mark.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| match rest.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok(),
        _ => None,
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_picks_the_encoding() {
        assert_eq!(decode(b"\xff\xfe-\0c\0").as_deref(), Some("-c"));
        assert_eq!(decode(b"\xef\xbb\xbf-c").as_deref(), Some("-c"));
        assert_eq!(decode(b"\xff\xfe-"), None);
    }
}
