//! Reads `compile_commands.json` one entry at a time, since a large one does not fit in memory.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use fs::FileError;
use serde::de::{DeserializeOwned, Deserializer, Error, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::Entry;
use crate::entry::parse_entry;

pub struct Database {
    path: PathBuf,
    file: File,
    entry_count: usize,
    /// In a build manifest, `file` is only the first dependency, which the command need not name.
    is_from_manifest: bool,
}

const MAX_PIPED_BYTES: u64 = 1 << 30;

impl Database {
    pub const FILE_NAME: &str = "compile_commands.json";

    /// `path` is a database, or the directory that holds one.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let path = if path.is_dir() { path.join(Self::FILE_NAME) } else { path.to_owned() };
        let file = open_seekable(&path).map_err(|error| FileError::new(&path, error))?;
        Self::from_file(path, file)
    }

    /// A database that was derived from the build file at `path`.
    pub(crate) fn from_json(path: PathBuf, json: &[u8]) -> Result<Self, FileError> {
        let file = copy_to_temp_file(json).map_err(|error| FileError::new(&path, error))?;
        Ok(Self { is_from_manifest: true, ..Self::from_file(path, file)? })
    }

    /// Reads the file through once, so that a syntax error near its end is found before any work is done.
    fn from_file(path: PathBuf, file: File) -> Result<Self, FileError> {
        let (database, mut entry_count) = (Self { path, file, entry_count: 0, is_from_manifest: false }, 0);
        database.read_elements(|_: IgnoredAny| {
            entry_count += 1;
            true
        })?;
        Ok(Self { entry_count, ..database })
    }

    pub fn entry_count(&self) -> usize {
        self.entry_count
    }

    /// Passes each entry with its zero-based index to `visit`, for as long as that returns true.
    pub fn visit_entries(&self, mut visit: impl FnMut(usize, Entry) -> bool) -> Result<(), FileError> {
        let path = std::path::absolute(&self.path).map_err(|error| FileError::new(&self.path, error))?;
        let mut entry_number = 0;
        self.read_elements(|json: Box<RawValue>| {
            entry_number += 1;
            let entries = parse_entry(json.get(), entry_number, path.parent().unwrap_or(&path), self.is_from_manifest);
            entries.into_iter().all(|entry| visit(entry_number - 1, entry))
        })
    }

    fn read_elements<T: DeserializeOwned>(&self, visit: impl FnMut(T) -> bool) -> Result<(), FileError> {
        (&self.file).rewind().map_err(|error| FileError::new(&self.path, error))?;
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let text = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(&self.file);
        let mut json = serde_json::Deserializer::from_reader(BufReader::with_capacity(1 << 16, text));
        let result = json.deserialize_seq(Elements(visit, PhantomData)).and_then(|()| json.end());
        result.map_err(|error| FileError::at(&self.path, error.line(), strip_position(&error)))
    }
}

/// The message of `error`, without its line and column.
pub fn strip_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

fn open_seekable(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { copy_to_temp_file(file) }
}

fn copy_to_temp_file(reader: impl Read) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    match io::copy(&mut reader.take(MAX_PIPED_BYTES + 1), &mut copy)? {
        0..=MAX_PIPED_BYTES => Ok(copy),
        _ => Err(io::Error::other("a database from a pipe is limited to 1 GiB")),
    }
}

struct Elements<F, T>(F, PhantomData<T>);

impl<'de, T: serde::Deserialize<'de>, F: FnMut(T) -> bool> Visitor<'de> for Elements<F, T> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list of compile commands")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            if !(self.0)(element) {
                return Err(A::Error::custom("interrupted"));
            }
        }
        Ok(())
    }
}
